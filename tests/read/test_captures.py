"""Recordings and clips as tuners, streams and editors leave them: clocks that jump, tracks that come
late, forms that change midway, and colours that are stated in several ways."""

import re
import struct
import subprocess

import pytest

from clips import BARS, TONE, corners, decode, duration, ffmpeg, size, stream

FAST = "-c:v libx264 -preset ultrafast -g 10"


def marks(seconds, *times, shape="160x120"):
    """Black and silent, but for a flash and a beep at each of the times."""
    during = "+".join(f"between(t,{time},{time + 0.3})" for time in times)
    return (f"-f lavfi -i \"color=black:{shape}:25:d={seconds},drawbox=c=white:t=fill:enable='{during}'\" "
            f"-f lavfi -i \"aevalsrc='sin(2*PI*440*t)*({during})':d={seconds}:s=48000\"")


def log(path, options):
    command = ["ffmpeg", "-copyts", "-i", path, *options.split(), "-f", "null", "-"]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stderr


def flashes(path):
    found = re.findall(r"black_start:(\S+)", log(path, "-an -vf negate,blackdetect=0.1:0.5"))
    return [float(time) for time in found]


def beeps(path):
    """As a browser plays sound: from its first time stamp on, with no pause."""
    found = re.findall(r"silence_end: (\S+)", log(path, "-vn -af asetpts=N/SR/TB,silencedetect=0.1:0.3"))
    return [float(stream(path, "audio")["start_time"]) + float(time) for time in found[:-1]]


def assert_in_step(item, times, slack=0.3):
    seen = flashes(item / "hd.flv")
    assert seen == pytest.approx(times, abs=slack)
    assert beeps(item / "hd.flv") == pytest.approx(seen, abs=0.06)


def joined(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def pitch(path):
    samples = decode(path, "-vn -ac 1 -ar 8000 -ss 0.5 -t 1 -f s8")
    return sum(a > 127 >= b for a, b in zip(samples, samples[1:]))


# Time.


@pytest.mark.parametrize("offsets", [(0, 0, 0), (500, 20, 9000), (95441, 0, 95442.5)])
def test_sound_stays_in_step_where_a_clock_jumps_or_wraps(drop, filed, offsets):
    parts = [ffmpeg(f"{marks(3, 2)} {FAST} -output_ts_offset {offset}", drop / f"{i}.ts")
             for i, offset in enumerate(offsets)]
    assert_in_step(filed(joined(drop / "a.ts", *parts)), [2, 5, 8])


@pytest.mark.parametrize("name, codec", [("a.ts", "mp2"), ("a.mkv", "aac"), ("a.flv", "aac")])
@pytest.mark.parametrize("end", [3, 15])
def test_sound_stays_in_step_after_it_drops_out(drop, filed, name, codec, end):
    whole = ffmpeg(f"{marks(17, 1, 16)} {FAST} -c:a {codec}", drop / "whole.mkv")
    lose = f"noise=drop=between(pts*tb\\\\,2\\\\,{end})"
    assert_in_step(filed(ffmpeg(f"-i {whole} -c copy -bsf:a {lose} -max_interleave_delta 0", drop / name)), [1, 16])


def test_sound_that_runs_fast_is_kept_in_step(drop, filed):
    path = ffmpeg(f"{marks(20, 1, 19)} {FAST} -af aresample=49000,asetrate=48000 -c:a pcm_s16le "
                  "-bsf:a setts=ts=TS*48/49", drop / "a.mkv")
    item = filed(path)
    assert beeps(item / "hd.flv") == pytest.approx(flashes(item / "hd.flv"), abs=0.1)


def test_an_encoders_delay_at_a_low_rate(drop, filed):
    item = filed(ffmpeg(f"{marks(2, 1)} {FAST} -ar 8000 -c:a pcm_s16le", drop / "a.mov"))
    assert beeps(item / "hd.flv") == pytest.approx(flashes(item / "hd.flv"), abs=0.03)


def test_a_recorded_stream_whose_clock_starts_again(drop, filed):
    once = ffmpeg(f"{marks(3, 2)} {FAST} -c:a aac -flvflags no_duration_filesize", drop / "once.flv").read_bytes()
    (drop / "a.flv").write_bytes(once + once[13:])
    assert_in_step(filed(drop / "a.flv"), [2, 5])


def test_whole_recordings_that_were_appended_to_one_another(drop, filed):
    once = ffmpeg(f"{marks(3, 2)} {FAST} -c:a aac", drop / "once.flv")
    assert_in_step(filed(joined(drop / "a.flv", once, once, once)), [2, 5, 8])


@pytest.mark.parametrize("header, field", [(b"\xe0...\xc0", 9), (b"\xe0...\xc0", 14), (b"\xc0...\x80", 9)])
def test_one_time_stamp_that_was_received_wrongly(drop, filed, header, field):
    data = bytearray(ffmpeg(f"{marks(6, 5)} -bf 2", drop / "a.ts").read_bytes())
    packets = [found.start() for found in re.finditer(b"\0\0\1" + header, data, re.DOTALL)]
    data[packets[8] + field + 1] ^= 0x10
    (drop / "a.ts").write_bytes(data)
    assert_in_step(filed(drop / "a.ts"), [5])


def test_a_stream_recorded_by_nginx(drop, filed):
    flv = ffmpeg(f"{BARS} {FAST}", drop / "a.flv").read_bytes()
    at = int.from_bytes(flv[5:9], "big") + 40
    (drop / "a.flv").write_bytes(flv[:at] + b"NGINX RTMP" + flv[at + 10:])
    assert duration(filed(drop / "a.flv") / "hd.flv") == pytest.approx(2, abs=0.3)


def test_subtitles_count_from_the_clips_start(newsfs, drop):
    (drop / "words.srt").write_text("1\n00:00:01,000 --> 00:00:01,500\nThe river rose\n", encoding="utf-8")
    newsfs.run("add", ffmpeg(f"{BARS} -i {drop / 'words.srt'} -output_ts_offset 600", drop / "a.mkv"))
    assert "[00:00:01]" in newsfs.run("search", "river").stdout


# Tracks.


def test_a_multiplex_gives_one_programme_with_its_own_sound_and_clock(newsfs, drop, filed):
    path = ffmpeg("-f lavfi -i testsrc2=160x120:25:d=6 -f lavfi -i sine=440:d=6 "
                  "-f lavfi -i testsrc2=320x240:25:d=2 -f lavfi -i sine=880:d=2 "
                  "-map 0 -map 1 -map 2 -map 3 -program st=0:st=1 -program st=2:st=3 "
                  "-bsf:2 setts=ts=TS+3/TB -bsf:3 setts=ts=TS+3/TB", drop / "a.ts")
    flv = filed(path) / "hd.flv"
    assert (size(flv), pitch(flv)) == ((320, 240), pytest.approx(880, abs=20))
    assert duration(flv) == pytest.approx(2, abs=0.3)
    assert "only one of its 2 video tracks is used; the original has all" in newsfs.search()[0]["notes"]


@pytest.mark.parametrize("name, codecs", [("a.ts", FAST), ("a.mpg", ""), ("a.flv", f"{FAST} -c:a aac")])
@pytest.mark.parametrize("late", ["a", "v"])
def test_a_track_that_comes_late(drop, filed, name, codecs, late):
    cut = "-af aselect=gte(t\\\\,99)" if late == "a" else "-vf select=gte(t\\\\,99) -vsync passthrough"
    path = ffmpeg(f"{marks(102, 101, shape='32x32')} {codecs} {cut} -max_interleave_delta 0", drop / name)
    assert_in_step(filed(path), [101])


@pytest.mark.parametrize("first, second", [
    (FAST, f"{FAST} -mpegts_start_pid 0x200 -tables_version 1"),
    ("", f"{FAST} -c:a ac3 -mpegts_start_pid 0x200 -mpegts_service_id 2"),
])
def test_a_broadcast_goes_on_with_other_tracks_or_codecs(drop, filed, first, second):
    parts = [ffmpeg(f"{marks(8, 7)} {options}", drop / f"{i}.ts") for i, options in enumerate([first, second])]
    assert_in_step(filed(joined(drop / "a.ts", *parts)), [7, 15], slack=0.6)


def test_what_cannot_be_decoded_is_noted(newsfs, drop):
    parts = [ffmpeg(f"{marks(8, 7)} -c:a {codec} -b:a 384k", drop / f"{codec}.ts") for codec in ("mp2", "ac3")]
    newsfs.run("add", joined(drop / "a.ts", *parts))
    assert any("cannot be decoded" in note for note in newsfs.search()[0]["notes"])


@pytest.mark.parametrize("kind", ["ogg", "opus", "mp3", "aac"])
def test_recordings_that_were_joined(drop, filed, kind):
    parts = [ffmpeg(f"-f lavfi -i sine={tone}:d=4 -ar {rate} -ac {channels}", drop / f"{tone}.{kind}")
             for tone, rate, channels in [(440, 48000, 2), (880, 24000, 1)]]
    item = filed(joined(drop / f"a.{kind}", *parts))
    for part in "high.mp3", "normal.mp3":
        assert duration(item / part) == pytest.approx(8, abs=0.3)
        assert pitch(ffmpeg(f"-i {item / part} -ss 5", drop / f"{part}.wav")) == pytest.approx(880, abs=20)


@pytest.mark.parametrize("channels, voice", [(6, 3), (9, 8), (12, 11)])
def test_every_channel_of_a_field_recorder_is_heard(drop, filed, channels, voice):
    raw = decode(ffmpeg(TONE, drop / "tone.wav"), "-f s16le")
    data = b"".join(bytes(2 * voice) + raw[i:i + 2] + bytes(2 * (channels - voice - 1)) for i in range(0, len(raw), 2))
    form = struct.pack("<HHIIHH", 1, channels, 44100, 88200 * channels, 2 * channels, 16)
    body = b"WAVEfmt " + struct.pack("<I", 16) + form + b"data" + struct.pack("<I", len(data)) + data
    (drop / "a.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    assert pitch(filed(drop / "a.wav") / "high.mp3") == pytest.approx(440, abs=20)


# Pictures.


def square(shape, pixel="1"):
    return f"-f lavfi -i color=white:{shape}:25:d=2,setsar={pixel}"


@pytest.mark.parametrize("kind, codec, pieces, hd", [
    ("ts", FAST, [("160x120", "1"), ("1280x720", "1")], (1280, 720)),
    ("flv", f"{FAST} -flvflags no_duration_filesize", [("160x120", "1"), ("320x180", "1")], (320, 180)),
    ("ts", "", [("360x288", "16/15"), ("360x288", "64/45")], (512, 288)),
])
def test_a_picture_that_changes_shape_keeps_its_detail_and_proportions(drop, filed, kind, codec, pieces, hd):
    parts = [ffmpeg(f"{square(*piece)} {codec}", drop / f"{i}.{kind}") for i, piece in enumerate(pieces)]
    if kind == "flv":
        parts[1].write_bytes(parts[1].read_bytes()[13:])
    flv = filed(joined(drop / f"a.{kind}", *parts)) / "hd.flv"
    assert size(flv) == hd
    columns = decode(flv, "-vf fps=1/2,scale=8:1:flags=area -pix_fmt gray -f rawvideo")
    assert [level > 128 for level in columns[:16]] == [False, *[True] * 6, False, *[True] * 8]


@pytest.mark.parametrize("matrix", [(-1, 0, 0, 1), (1, 0, 0, -1), (0, 1, 1, 0), (0, -1, -1, 0)])
def test_a_mirrored_clip(drop, filed, matrix):
    level = ffmpeg("-f lavfi -i color=black:80x60:d=1,drawbox=40:0:40:30:white:fill", drop / "a.mp4")
    data = bytearray(level.read_bytes())
    a, b, c, d = (each << 16 for each in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    (drop / "a.mp4").write_bytes(data)
    flv = filed(drop / "a.mp4") / "hd.flv"
    assert (corners(flv), size(flv)) == (corners(drop / "a.mp4"), (80, 60) if a else (60, 80))


def colour(path):
    """As players show it: with no stated matrix, BT.709 for HD and BT.601 below."""
    is_hd = path.suffix == ".flv" and "color_space" not in stream(path, "video") and size(path)[1] > 576
    scale = f"crop=16:16,scale=in_color_matrix={'bt709' if is_hd else 'auto'}:flags=accurate_rnd+full_chroma_int"
    return list(decode(path, f"-vf {scale},format=rgb24 -frames 1 -f rawvideo")[:3])


@pytest.mark.parametrize("name, shape, options", [
    ("full.webm", "160x120", "-vf scale=out_range=pc,format=yuv420p -color_range pc -deadline realtime"),
    ("full.avi", "160x120", "-c:v mjpeg"),
    ("untagged.mp4", "1280x720", f"-vf scale=out_color_matrix=bt709,format=yuv420p {FAST}"),
    ("tagged.mkv", "1280x720", "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -c:v ffv1"),
    ("screen.mov", "1280x720", "-c:v qtrle"),
])
def test_colours_stay_as_they_were(drop, filed, name, shape, options):
    item = filed(ffmpeg(f"-f lavfi -i color=0x20E040:{shape}:5:d=0.4,format=rgb24 {options}", drop / name))
    for part in "hd.flv", "normal.flv", "thumbnail.jpg":
        assert colour(item / part) == pytest.approx([0x20, 0xE0, 0x40], abs=6), part
