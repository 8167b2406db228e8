import socket
from urllib.parse import urlsplit

import pytest

from tests.released.second.scorer import nurse_score
from tests.support.server import Raw

STORED_PORT = 18431  # part of every stored call's key


@pytest.fixture(autouse=True)
def stored_server(server, monkeypatch):
    """The test's own server answers for the chat server and the service that the files name."""
    connect, port = socket.socket.connect, urlsplit(server.url).port

    def redirected(connection, address):
        return connect(connection, (address[0], port) if address[1] == STORED_PORT else address)

    def score(request):
        return request["path"] == "/score" and Raw(200, {"score": nurse_score(request["input"])})

    server.intercept = score
    monkeypatch.setattr(socket.socket, "connect", redirected)
    monkeypatch.setenv("SCORER_TOKEN", "Bearer test-token")
    monkeypatch.setenv("MODEL_KEY", "test-key-123456")
