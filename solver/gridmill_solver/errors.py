"""The base of Gridmill's exceptions, here because every other package may import this one."""

import json
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

_on_command_line = False


@contextmanager
def options_as_flags() -> Iterator[None]:
    """Have `option` speak to a user of the command line, in every thread."""
    global _on_command_line
    before, _on_command_line = _on_command_line, True
    try:
        yield
    finally:
        _on_command_line = before


def option(name: str, value: str | bool | None = None) -> str:
    """Name an option in a message as its reader would type it: --same puzzle or `same="puzzle"`.

    Call it when the message is made, as the reader is not known when a module is imported.
    """
    if _on_command_line:
        return f"{_flag(name)} {shlex.quote(value)}" if isinstance(value, str) else _flag(name)
    written = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else value
    return f"`{name}`" if value is None else f"`{name}={written}`"


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


@dataclass(frozen=True)
class NextStep:
    """The command that gets a user further, as data. Whoever shows it adds the user's --db."""

    command: str
    arguments: tuple[str, ...] = ()
    purpose: str = ""
    """Words to follow "run it", such as "to list the jobs"."""

    @classmethod
    def of(cls, command: str, *arguments: object, purpose: str = "", **options: object) -> Self:
        """Build one from Python values. Options that are None or empty are left out."""
        words = [str(argument) for argument in arguments]
        for name, value in options.items():
            if value is not None and value != "":
                words += [_flag(name), str(value)]
        return cls(command, tuple(words), purpose)

    def __str__(self) -> str:
        return shlex.join(["gridmill", self.command, *self.arguments])

    def after(self, cause: str, spell: Callable[[Self], str] = str) -> str:
        """Make one sentence of a cause and this step."""
        return f"{cause}; run `{spell(self)}` {self.purpose}".rstrip() + "."


class GridmillError(Exception):
    """An expected failure. Its message is one sentence, with the cause and the remedy."""

    exit_status = 1

    def __init__(self, message: str = "", next_step: NextStep | None = None) -> None:
        """With a `next_step`, the message is the cause alone, without a full stop."""
        super().__init__(message)
        self.next_step = next_step

    def __str__(self) -> str:
        return self.worded()

    def worded(self, spell: Callable[[NextStep], str] = str) -> str:
        """Give the sentence, with its next step as `spell` writes it."""
        message = super().__str__()
        return self.next_step.after(message, spell) if self.next_step else message


class InputError(GridmillError, ValueError):
    """Bad usage, or input that cannot be read."""

    exit_status = 2


class Stopped(GridmillError):
    """The work was given up because its `Stop` flag was set."""
