"""One real cluster for all of these tests; each has a store and a prefix of its own. See scripts/cluster."""

import signal
import uuid

import pytest

from archive import Archive
from driver import PROGRAM
from drops import ffmpeg, make_clip, make_photo
from loopback import Cluster


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), PROGRAM)
    yield cluster
    cluster.stop_all()


@pytest.fixture
def cluster(servers, monkeypatch):
    """Every server is running, and no worker."""
    for name, value in servers.credentials.items():
        monkeypatch.setenv(name, value)
    servers.start_servers()
    yield servers
    for name in servers.running():
        servers.send(name, signal.SIGCONT)
        if name.startswith("worker"):
            servers.stop(name, signal.SIGTERM)


@pytest.fixture
def archive(cluster, tmp_path):
    """A store that knows the endpoint, and so far uses neither S3 nor the queue."""
    return Archive(tmp_path / "store", cluster, uuid.uuid4().hex)


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """A photo, a clip, and a recording of 19 MB, which goes up in three parts."""
    folder = tmp_path_factory.mktemp("media")
    make_photo(folder / "photo.jpg")
    make_clip(folder / "clip.mp4")
    ffmpeg("anoisesrc=d=25:r=48000:seed=1", "-ac", 2, "-c:a", "pcm_f64le", folder / "noise.wav")
    return folder
