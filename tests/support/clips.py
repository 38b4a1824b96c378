"""Making pictures, recordings and clips, filing them and measuring what comes back."""

import json
import shlex
import subprocess

import pytest

TONE = "-f lavfi -i sine=440:d=2"
BARS = "-f lavfi -i testsrc2=160x120:25:d=2"


def ffmpeg(arguments, path):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *shlex.split(arguments), path], check=True)
    return path


def probe(path, entries="stream:format"):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_entries", entries, path]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=60).stdout)


def stream(path, kind):
    return next(each for each in probe(path)["streams"] if each["codec_type"] == kind)


def size(path):
    picture = stream(path, "video")
    return picture["width"], picture["height"]


def duration(path):
    return float(probe(path)["format"]["duration"])


def decode(path, options):
    command = ["ffmpeg", "-v", "error", "-xerror", "-i", path, *options.split(), "-"]
    return subprocess.run(command, capture_output=True, check=True, timeout=60).stdout


def corners(path):
    """Which quarters of the first frame are bright, in reading order."""
    levels = decode(path, "-vf scale=2:2:flags=area -frames 1 -pix_fmt gray -f rawvideo")
    return [level > 128 for level in levels]


@pytest.fixture
def drop(tmp_path):
    (tmp_path / "drop").mkdir()
    return tmp_path / "drop"


@pytest.fixture
def filed(newsfs, mount):
    """Files one path and returns its folder under item/."""

    def file(path):
        newsfs.run("add", path)
        return mount / "item" / next(item["id"] for item in newsfs.search() if item["ref"] == path.name)

    return file
