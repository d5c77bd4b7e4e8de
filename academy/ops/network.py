"""The addresses that a server can be reached at."""

import ipaddress
import os
import socket

import psutil

_EVERY_INTERFACE = ("0.0.0.0", "::")


def bindable_address(host: str, port: int) -> str:
    """The host as an IP address. Raises OSError if the port cannot be had there."""
    found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    family, _kind, _protocol, _name, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    # granian binds with SO_REUSEPORT, so it would quietly share a port with a server that is already there.
    with socket.socket(family) as probe:
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(address)
    return str(address[0])


def reachable_at(address: str) -> list[str]:
    """What to type in a browser to reach a server that is bound to this address."""
    if address not in _EVERY_INTERFACE:
        return [f"[{address}]" if ":" in address else address]
    interfaces = [each for addresses in psutil.net_if_addrs().values() for each in addresses]
    own = [ipaddress.IPv4Address(each.address) for each in interfaces if each.family == socket.AF_INET]
    return ["127.0.0.1", *(str(each) for each in own if not each.is_loopback and not each.is_link_local)]


def host_names(host: str, address: str) -> list[str]:
    """The Host headers that such a server accepts."""
    names = [*reachable_at(address), *([] if ":" in host else [host])]
    if not ipaddress.ip_address(address).is_loopback:
        machine = socket.gethostname().removesuffix(".local")
        names += [machine, f"{machine}.local"]
    return names
