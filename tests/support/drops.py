"""Small files to drop, for the tests of the pipeline and the inbox."""

import random
import subprocess
from pathlib import Path

QUAKE = (
    "Quake hits Chongqing\n\n"
    "A strong earthquake struck Chongqing on Saturday, and Mayor Li Wei said that twelve people had died. "
    "Rescuers searched the rubble through the night, and the schools of three districts stay closed.\n"
)
SUBTITLES = "1\n00:00:00,500 --> 00:00:01,500\nThe lighthouse is still standing.\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def article(seed, words=60):
    """A text that is like no other."""
    chance = random.Random(seed)
    text = ["".join(chance.choices("abcdefghiklmnoprstuvw", k=7)) for _ in range(words)]
    return " ".join(text[:5]) + "\n\n" + " ".join(text[5:]) + ".\n"


def ffmpeg(source, *args):
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", source, *map(str, args)], check=True)


def make_photo(path):
    ffmpeg("testsrc2=size=320x240", "-frames:v", 1, path)
    return path


def make_clip(path, seconds=4):
    """Large enough for the lane of sound and video, with its index at the front."""
    source = f"testsrc2=size=320x240:duration={seconds}"
    ffmpeg(source, "-preset", "ultrafast", "-crf", 12, "-movflags", "+faststart", path)
    return path


def readers_of(pid):
    """The reader processes that this process started."""
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            text = status.read_text()
        except OSError:
            continue
        if text.startswith("Name:\tnewsfs-reader\n") and f"\nPPid:\t{pid}\n" in text:
            found.append(int(status.parent.name))
    return found


def converters_of(pid):
    """Those among them that have loaded FFmpeg."""
    found = []
    for reader in readers_of(pid):
        try:
            if "newsfs-av.so" in Path(f"/proc/{reader}/maps").read_text():
                found.append(reader)
        except OSError:
            continue
    return found
