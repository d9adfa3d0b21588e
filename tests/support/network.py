"""A private network whose links can be cut. It touches nothing of the machine's own network.

Each host is a network namespace, wired to a router that is one too. Faults are nftables rules in
the router, so to both ends they look as they would on a real network.
"""

import os
import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass

from tests.support.datasets import missing

SUBNET = "10.77.0.0/16"

_RULES = """
table ip faults {
    set cut { type ipv4_addr; flags dynamic; }
    chain faults { }
    chain forward {
        type filter hook forward priority 0;
        ip saddr @cut drop
        ip daddr @cut drop
        jump faults
    }
}
"""


@dataclass(frozen=True)
class Host:
    address: str
    enter: tuple[str, ...]
    """What goes before a command to run it there."""

    def run(self, *command, input=None):
        done = subprocess.run([*self.enter, *command], input=input, text=True, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout


HERE = Host("127.0.0.1", ())


class Network(ExitStack):
    def __init__(self):
        super().__init__()
        tools = all(map(shutil.which, ("ip", "nft", "nsenter", "unshare")))
        if os.geteuid() or not tools or subprocess.call(["unshare", "--net", "true"]):
            missing("nftables, iproute2 and the right to make network namespaces")
        self._hosts = 0
        self._router, _ = self._namespace("")
        self._router.run("sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward")
        self._nft(_RULES)

    def host(self):
        self._hosts += 1
        net, wire = f"10.77.{self._hosts}", f"wire{self._hosts}"
        host, pid = self._namespace(f"{net}.2")
        self._router.run("ip", "-batch", "-", input=f"""
            link add name {wire} type veth peer name wire netns {pid}
            address add {net}.1/24 dev {wire}
            link set {wire} up
        """)  # fmt: skip
        host.run("ip", "-batch", "-", input=f"""
            link set lo up
            address add {host.address}/24 dev wire
            link set wire up
            route add default via {net}.1
        """)  # fmt: skip
        return host

    def cut(self, host, port=None):
        """Lose every packet to and from the host, or only those of its connections to a port."""
        if port is None:
            return self._nft(f"add element ip faults cut {{ {host.address} }}")
        self._fault(f"ip saddr {host.address} tcp dport {port} drop")
        return self._fault(f"ip daddr {host.address} tcp sport {port} drop")

    def cut_in_upload(self, host, after_bytes):
        """Cut the host off once it has sent so much in large packets: in mid-statement."""
        self._fault(
            f"ip saddr {host.address} meta length > 1400 quota over {after_bytes} bytes "
            "add @cut { ip saddr } drop"
        )

    def is_cut(self, host):
        return host.address in self._nft("list set ip faults cut")

    def refuse(self, host, port):
        """Answer the host's every packet to a port with a reset. The server learns nothing."""
        self._fault(f"ip saddr {host.address} tcp dport {port} reject with tcp reset")

    def heal(self):
        self._nft("flush chain ip faults faults; flush set ip faults cut")

    def _fault(self, rule):
        self._nft(f"add rule ip faults faults {rule}")

    def _nft(self, commands):
        return self._router.run("nft", "-f", "-", input=commands + "\n")

    def _namespace(self, address):
        """It lasts while `cat` reads its pipe, so it cannot outlive this process."""
        command = ["unshare", "--net", "sh", "-c", "echo made; exec cat"]
        holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.enter_context(holder)
        assert holder.stdout.readline() == b"made\n"
        return Host(address, ("nsenter", f"--net=/proc/{holder.pid}/ns/net")), holder.pid
