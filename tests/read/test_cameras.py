"""What professional cameras write: RAW photos, and clips with a mono track for each channel."""

import re
import struct
import subprocess

import pytest

from clips import corners, decode, ffmpeg, size, stream

MARKED = "-f lavfi -i color=0x202020:320x240,drawbox=0:0:160:120:white:fill -frames 1"
SHORT, LONG, TEXT, BYTE = 3, 4, 2, 1


def make_dng(path, preview_size, orientation=1):
    """As cameras lay it out: a thumbnail, then a JPEG preview, and last the sensor's data."""
    out = bytearray(b"II*\0\0\0\0\0")

    def put(data):
        out.extend(bytes(len(out) % 2) + data)
        return len(out) - len(data)

    def directory(tags):
        entries = b""
        for tag, (kind, values) in sorted(tags.items()):
            data = struct.pack(f"<{len(values)}{' BBHI'[kind]}", *values)
            place = data.ljust(4, b"\0") if len(data) <= 4 else struct.pack("<I", put(data))
            entries += struct.pack("<HHI", tag, kind, len(values)) + place
        return put(struct.pack("<H", len(tags)) + entries + bytes(4))

    def picture(is_small, width, height, bits, compression, colours, offset, length):
        return {254: (LONG, [is_small]), 256: (LONG, [width]), 257: (LONG, [height]), 258: (SHORT, bits),
                259: (SHORT, [compression]), 262: (SHORT, [colours]), 273: (LONG, [offset]),
                277: (SHORT, [len(bits)]), 278: (LONG, [height]), 279: (LONG, [length])}

    source = ffmpeg(MARKED, path.with_suffix(".png"))
    sensor, sensor_at = decode(source, "-pix_fmt gray16le -f rawvideo"), 40000
    parts = [directory({**picture(0, 320, 240, [16], 1, 32803, sensor_at, len(sensor)),
                        33421: (SHORT, [2, 2]), 33422: (BYTE, [0, 1, 1, 2])})]
    if preview_size:
        jpeg = decode(source, "-s {}x{} -pix_fmt yuvj420p -f mjpeg".format(*preview_size))
        parts.append(directory(picture(1, *preview_size, [8] * 3, 7, 6, put(jpeg), len(jpeg))))
    thumbnail = decode(source, "-s 40x30 -pix_fmt rgb24 -f rawvideo")
    out[4:8] = struct.pack("<I", directory({
        **picture(1, 40, 30, [8] * 3, 1, 2, put(thumbnail), len(thumbnail)), 270: (TEXT, b"The pier at dawn\0"),
        271: (TEXT, b"Example\0"), 272: (TEXT, b"One\0"), 274: (SHORT, [orientation]), 330: (LONG, parts),
        50706: (BYTE, [1, 4, 0, 0])}))
    path.write_bytes(out.ljust(sensor_at, b"\0") + sensor)
    return path


@pytest.mark.parametrize("preview, full", [((288, 216), (288, 216)), ((80, 60), (320, 240)), (None, (320, 240))])
@pytest.mark.parametrize("is_turned", [False, True])
def test_a_raw_photo_shows_its_large_preview_or_is_developed(newsfs, drop, filed, preview, full, is_turned):
    item = filed(make_dng(drop / "a.dng", preview, 6 if is_turned else 1))
    assert size(item / "full.jpg") == (full[::-1] if is_turned else full)
    assert corners(item / "full.jpg") == [not is_turned, is_turned, False, False]
    assert [found["notes"] for found in newsfs.search("pier")] == [[]]


def test_a_raw_photo_that_is_cut_short_is_held(newsfs, drop):
    path = make_dng(drop / "a.dng", (288, 216))
    path.write_bytes(path.read_bytes()[:-50000])
    assert "cut short" in newsfs.run("add", path, status=1).stderr


def broadcast(path, *tones, options=""):
    """A clip with a mono track for each tone. 0 is silence."""
    inputs = "".join(f" -f lavfi -i sine={tone}:r=48000:d=1" for tone in tones)
    maps = "".join(f" -map {number}" for number in range(len(tones) + 1))
    return ffmpeg(f"-f lavfi -i testsrc2=160x120:25:d=1{inputs}{maps} -c:v mpeg2video -c:a pcm_s24le {options}", path)


def tones_in(path, channel):
    def level(tone):
        chain = f"pan=mono|c0=c{channel},bandpass={tone}:h:20,volumedetect"
        log = subprocess.run(["ffmpeg", "-i", path, "-vn", "-af", chain, "-f", "null", "-"], capture_output=True,
                             text=True, check=True).stderr
        return float(re.search(r"mean_volume: (\S+)", log)[1])

    return [tone for tone in (440, 1000, 2500) if level(tone) > -36]


@pytest.mark.parametrize("name, tracks, heard, notes", [
    ("a.mxf", (440, 1000, 0, 0), [[440], [1000]], []),
    ("a.mxf", (0, 1000, 0, 0), [[1000]], []),
    ("a.mov", (0, 440, 1000, 2500), [[440, 2500], [1000]],
     ["its mono tracks are mixed to stereo; the original has each"]),
])
def test_mono_tracks_are_the_channels_of_one_sound(newsfs, drop, filed, name, tracks, heard, notes):
    flv = filed(broadcast(drop / name, *tracks)) / "hd.flv"
    assert [tones_in(flv, channel) for channel in range(stream(flv, "audio")["channels"])] == heard
    assert newsfs.search()[0]["notes"] == notes


def test_tracks_in_two_languages_are_not_mixed(newsfs, drop, filed):
    path = broadcast(drop / "a.mov", 440, 1000, options="-metadata:s:1 language=eng -metadata:s:2 language=fra")
    assert tones_in(filed(path) / "hd.flv", 0) == [440]
    assert newsfs.search()[0]["notes"] == ["only one of its 2 sound tracks is used; the original has all"]
