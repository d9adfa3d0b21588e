"""Docker Compose, in whichever form is installed."""

import shutil
import subprocess


def compose_command():
    for command in (["docker", "compose"], ["docker-compose"]):
        found = shutil.which(command[0])
        if found and not subprocess.run([*command, "version"], capture_output=True).returncode:
            return command
    return None
