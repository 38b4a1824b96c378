"""`add` of photos, recordings and clips, beside loops of vips and ffmpeg commands.

The inputs are the folders photos/, audio/ and video/ of --samples. The peers make the renditions of
docs/reference/media.md at the same settings; newsfs also reads tags, makes prints and stores all durably.
"""

import json
import resource
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.frame import Bench, Command, report, run_quietly, seconds

TONE_MAP = ("zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,"
            "zscale=t=bt709:m=bt709:r=tv,")


def probe(path: Path) -> list[dict[str, Any]]:
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", str(path)]
    streams = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"]
    return [stream for stream in streams if not stream["disposition"]["attached_pic"]]


def fit(width: float, height: float, long_side: int, short_side: int) -> tuple[int, int]:
    scale = min(1, long_side / max(width, height), short_side / min(width, height))
    return round(width * scale) & ~1, round(height * scale) & ~1


def sound_options(sound: dict[str, Any], encoder: str, bits: int) -> str:
    channels, rate = min(2, sound["channels"]), min(48000, int(sound["sample_rate"]))
    bits = min(bits, 32000 if rate < 16000 else 3 * rate)
    return f"-c:a {encoder} -ac {channels} -ar {rate} -b:a {channels * bits}"


def recording_renditions(sound: dict[str, Any]) -> dict[str, str]:
    normal = f"-vn {sound_options(sound, 'libmp3lame', 48000)}"
    if sound["codec_name"] == "mp3":
        is_small = int(sound["bit_rate"]) <= 60000 * sound["channels"]
        return {"high.mp3": "-vn -c:a copy"} | ({} if is_small else {"normal.mp3": normal})
    if int(sound["sample_rate"]) <= 24000:
        return {"high.mp3": normal}
    return {"high.mp3": f"-vn {sound_options(sound, 'libmp3lame', 96000)}", "normal.mp3": normal}


def clip_renditions(video: dict[str, Any], sound: dict[str, Any] | None) -> dict[str, str]:
    turn = sum(int(data.get("rotation", 0)) for data in video.get("side_data_list", []))
    shown = (video["height"], video["width"]) if turn % 180 else (video["width"], video["height"])
    hd, normal, thumbnail = fit(*shown, 1920, 1080), fit(*shown, 854, 480), fit(*shown, 400, 400)
    tone = TONE_MAP if video.get("color_transfer") in ("smpte2084", "arib-std-b67") else ""
    flv = "-map 0:V:0 -map 0:a:0? -flvflags add_keyframe_index -c:a copy"
    if sound is not None and sound["codec_name"] != "aac":
        flv += f" {sound_options(sound, 'aac', 64000)} -aac_coder fast"

    def encoded(size: tuple[int, int], quality: int) -> str:
        return (f"{flv} -vf scale={size[0]}:{size[1]}:out_range=tv,{tone}format=yuv420p -c:v libx264 "
                f"-preset veryfast -crf {quality} -force_key_frames expr:gte(t,n_forced*2)")

    fits = (video["codec_name"] == "h264" and video["pix_fmt"] in ("yuv420p", "yuvj420p")
            and shown == hd and not turn)
    return {
        "hd.flv": f"{flv} -c:v copy" if fits else encoded(hd, 23),
        "thumbnail.jpg": f"-frames:v 1 -s {thumbnail[0]}x{thumbnail[1]} -q:v 4",
    } | ({} if normal == hd else {"normal.flv": encoded(normal, 26)})


def ffmpeg_commands(path: Path, out: Path) -> list[Command]:
    """One command a rendition. It copies and shares wherever newsfs does."""
    first = {stream["codec_type"]: stream for stream in reversed(probe(path))}
    if "video" in first:
        renditions = clip_renditions(first["video"], first.get("audio"))
    else:
        renditions = recording_renditions(first["audio"])
    return [["ffmpeg", "-v", "error", "-nostdin", "-y", "-i", str(path), *options.split(), str(out / name)]
            for name, options in renditions.items()]


def vips_commands(path: Path, out: Path) -> list[Command]:
    """`vips thumbnail` turns and converts to sRGB in one call; the first never has to shrink."""
    return [["vips", "thumbnail", str(path), f"{out / name}[Q={quality},strip,background=255]", str(side),
             "--size", "down", "--export-profile", "srgb"]
            for name, side, quality in (("full.jpg", 65500, 88), ("thumbnail.jpg", 400, 80))]


def costs(commands: list[Command]) -> tuple[float, float]:
    """The wall and CPU seconds of running the commands one after another."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = sum(seconds(command) for command in commands)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(bench: Bench, what: str, paths: list[Path], peer: str,
            commands: Callable[[Path, Path], list[Command]]) -> None:
    store, out = bench.fresh("media-store"), bench.fresh("media-renditions")
    run_quietly(bench.newsfs(store, "status"))
    ours = costs([bench.newsfs(store, "add", *paths)])
    theirs = costs([command for path in paths for command in commands(path, out)])
    for measure, our_cost, their_cost in zip(("wall", "CPU"), ours, theirs):
        report(f"All renditions of {len(paths)} {what}, {measure} time", our_cost, peer, their_cost)


def run(bench: Bench) -> None:
    if bench.samples is None:
        print("skipped: it needs --samples")
        return
    photos, recordings, clips = (sorted(path for path in (bench.samples / kind).iterdir()
                                        if path.suffix not in (".srt", ".vtt", ".ass"))
                                 for kind in ("photos", "audio", "video"))
    compare(bench, "photos", photos, "vips", vips_commands)
    compare(bench, "recordings", recordings, "ffmpeg", ffmpeg_commands)
    compare(bench, "clips", clips, "ffmpeg", ffmpeg_commands)
    encoded = [clip for clip in clips if "libx264" in ffmpeg_commands(clip, bench.work)[0]]
    compare(bench, "clips that both must encode", encoded, "ffmpeg", ffmpeg_commands)
