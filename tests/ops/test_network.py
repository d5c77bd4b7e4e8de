import socket
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from academy.ops import network
from scripts.lib.services import free_port


@pytest.fixture
def classroom_machine(monkeypatch):
    def interface(address, family=socket.AF_INET):
        return [SimpleNamespace(address=address, family=family)]

    interfaces = {"lo": interface("127.0.0.1"), "wifi": interface("192.0.2.7"), "v6": interface("::1", socket.AF_INET6)}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(network.socket, "gethostname", lambda: "aula")


def test_serving_every_interface_allows_the_machines_own_addresses_and_names(classroom_machine):
    assert network.reachable_at("0.0.0.0") == ["127.0.0.1", "192.0.2.7"]
    assert {"192.0.2.7", "aula", "aula.local"} <= set(network.host_names("0.0.0.0", "0.0.0.0"))


def test_serving_loopback_allows_nothing_more(classroom_machine):
    assert set(network.host_names("localhost", "127.0.0.1")) == {"localhost", "127.0.0.1"}
    assert network.host_names("::1", "::1") == ["[::1]"]


def test_a_port_is_not_shared_even_with_a_server_that_would_allow_it():
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other, pytest.raises(OSError, match="in use"):
        network.claimed("127.0.0.1", other.getsockname()[1]).__enter__()


def test_a_port_is_taken_from_the_moment_that_a_server_starts_to_prepare():
    port = free_port()
    with network.claimed("127.0.0.1", port), pytest.raises(CommandError, match="in use"):
        call_command("serve", port=port)
    with network.claimed("localhost", port) as address:
        assert address == "127.0.0.1"


def test_a_containers_bridge_comes_after_the_classrooms_network(monkeypatch):
    interfaces = {"docker0": "198.51.100.1", "wlan0": "192.0.2.7"}
    found = {name: [SimpleNamespace(address=address, family=socket.AF_INET)] for name, address in interfaces.items()}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: found)
    assert network.reachable_at("0.0.0.0") == ["127.0.0.1", "192.0.2.7", "198.51.100.1"]
