"""From scripts/speech to a hit, with whisper.cpp's server and the smallest model."""

import json
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from clips import ffmpeg
from driver import ROOT


@pytest.fixture
def script(newsfs, tmp_path):
    def run(command):
        # With more threads than free cores, they would spend their time waiting for each other.
        return subprocess.run([ROOT / "scripts/speech", command, "--model", "tiny", "--threads", "1", "--store",
                               newsfs.store, "--dir", tmp_path / "server"], stdout=subprocess.PIPE, text=True)

    yield run
    run("stop")


def test_the_secret_path_is_not_in_the_list_of_processes(script, tmp_path):
    secret = urlsplit(script("start").stdout).path.split("/")[1]
    pid = json.loads((tmp_path / "server/server.json").read_text())["pid"]
    arguments = Path(f"/proc/{pid}/cmdline").read_text()
    assert len(secret) == 16 and "whisper-server" in arguments and secret not in arguments


def test_a_spoken_phrase_is_found_at_its_moment(newsfs, script, drop, tmp_path):
    subprocess.run(["flite", "-voice", "rms", "-o", tmp_path / "said.wav", "-t",
                    "The government announced on Monday that the new bridge will open next summer."], check=True)
    newsfs.run("add", ffmpeg(f"-i {tmp_path / 'said.wav'} -af adelay=90s,apad=pad_dur=40", drop / "x1.flac"))
    url = script("start").stdout
    assert newsfs.run("config", "get", "speech.url").stdout == url == script("status").stdout

    newsfs.run("config", "set", "speech.url", url.strip() + "/wrong")
    assert "404; check speech.url" in newsfs.run("transcribe", status=1).stderr
    script("stop")
    assert script("status").returncode == 1
    assert "does not answer" in newsfs.run("transcribe", "--wait", "0", status=1).stderr

    assert script("start").stdout == url
    newsfs.run("transcribe", timeout=1200)
    (item,) = newsfs.search("government bridge summer")
    assert (item["language"], item["transcript"]) == ("en", "machine")
    assert item["moment"] == pytest.approx(90, abs=3)
