import socket

import pytest

from core.llm.hosted import model
from tests.scripted import ScriptedServer, in_turn


@pytest.fixture
def server(monkeypatch):
    """A scripted provider. Any other connection of this process is stopped before it is made, and fails the test."""
    monkeypatch.setattr(model, "_FIRST_PAUSE", 0.01)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy-access-key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret-key")
    strays, resolve = [], socket.getaddrinfo
    with ScriptedServer(in_turn("fine")) as served:

        def only_ours(host, port, *rest, **options):
            if f"http://{host}:{port}" != served.address:
                strays.append((host, port))
                raise OSError("not the scripted server")
            return resolve(host, port, *rest, **options)

        monkeypatch.setattr(socket, "getaddrinfo", only_ours)
        yield served
    assert strays == []
