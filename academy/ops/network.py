"""The addresses that a server can be reached at."""

import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

_EVERY_INTERFACE = ("0.0.0.0", "::")
# Containers, virtual machines and VPNs, whose addresses the rest of a classroom cannot reach.
_VIRTUAL_INTERFACES = ("br-", "bridge", "docker", "tun", "utun", "vboxnet", "veth", "virbr", "vmnet", "vmware", "wg")


@contextmanager
def claimed(host: str, port: int) -> Iterator[str]:
    """Keep any other academy off a port, and yield the host as an IP address. Raises OSError if it is taken.

    granian binds late, and with SO_REUSEPORT, so it would quietly share a port with another server.
    """
    found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    family, _kind, _protocol, _name, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    # The UDP port of the same number is the lock. Unlike a file, it is the same for every user and data folder.
    with socket.socket(family, socket.SOCK_DGRAM) as lock:
        lock.bind(address)
        with socket.socket(family) as probe:
            if os.name == "posix":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
        yield str(address[0])


def reachable_at(address: str) -> list[str]:
    """What to type in a browser to reach a server that is bound to this address, the likeliest first."""
    if address not in _EVERY_INTERFACE:
        return [f"[{address}]" if ":" in address else address]
    by_name = sorted(psutil.net_if_addrs().items(), key=lambda item: item[0].lower().startswith(_VIRTUAL_INTERFACES))
    interfaces = [each for _name, addresses in by_name for each in addresses]
    own = [ipaddress.IPv4Address(each.address) for each in interfaces if each.family == socket.AF_INET]
    return ["127.0.0.1", *(str(each) for each in own if not each.is_loopback and not each.is_link_local)]


def host_names(host: str, address: str) -> list[str]:
    """The Host headers that such a server accepts."""
    names = [*reachable_at(address), *([] if ":" in host else [host])]
    if not ipaddress.ip_address(address).is_loopback:
        machine = socket.gethostname().removesuffix(".local")
        names += [machine, f"{machine}.local"]
    return names
