import pytest

from hearing import SpeechServer


@pytest.fixture
def server_down(newsfs):
    with SpeechServer() as server:
        newsfs.run("config", "set", "speech.url", server.url)
        yield server


@pytest.fixture
def server(server_down):
    server_down.start()
    return server_down
