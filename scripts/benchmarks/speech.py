"""`transcribe` with a local server, beside whisper.cpp's own command with the same model.

The recordings are those in speech/ of --samples, at most --limit of them: first each by itself, then as one
recording, and then as one with a minute of silence after each. NEWSFS_SPEECH_MODEL names another model than the
default, and NEWSFS_SPEECH_THREADS a number of threads. The time for loading the model counts on both sides.
"""

import json
import os
import resource
import subprocess
import wave
from pathlib import Path

from benchmarks.frame import ROOT, Bench, report, run_quietly, seconds

RATE = 16000
THREADS = os.environ.get("NEWSFS_SPEECH_THREADS", str(min(8, len(os.sched_getaffinity(0)))))
MODEL = ["--model", os.environ["NEWSFS_SPEECH_MODEL"]] if "NEWSFS_SPEECH_MODEL" in os.environ else []


def samples_of(path: Path) -> bytes:
    return subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, *f"-ar {RATE} -ac 1 -f s16le -".split()])


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_of(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def compare(bench: Bench, work: str, recordings: list[bytes]) -> None:
    folder, store, state = bench.fresh("speech-input"), bench.fresh("speech-store"), bench.fresh("speech-server")
    for number, samples in enumerate(recordings):
        with wave.open(str(folder / f"{number}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples)
    run_quietly(bench.newsfs(store, "add", folder))
    script: list[str | Path] = [ROOT / "scripts/speech", *MODEL, "--threads", THREADS, "--store", store, "--dir", state]
    server, weights = map(Path, subprocess.check_output([*script, "install"], text=True).splitlines())

    try:
        our_time = seconds([*script, "start"])
        before = children_cpu()
        our_time += seconds(bench.newsfs(store, "transcribe"))
        our_cpu = children_cpu() - before + cpu_of(json.loads((state / "server.json").read_text())["pid"])
    finally:
        run_quietly([*script, "stop"])
    before = children_cpu()
    # As scripts/speech tunes the server from conda-forge.
    tuning = ["--no-flash-attn"] if (server.parents[1] / "conda-meta").exists() else []
    their_time = seconds([server.with_name("whisper-cli"), "-m", weights, "-l", "auto", "-t", THREADS, *tuning,
                          *sorted(folder.iterdir())])
    length = sum(map(len, recordings)) / 2 / RATE
    report(f"{work}, {length / our_time:.2g} times real time", our_time, "whisper-cli", their_time)
    report(f"  the same in CPU time, for {length:.0f} s of sound", our_cpu, "whisper-cli", children_cpu() - before)


def run(bench: Bench) -> None:
    if bench.samples is None:
        print("needs --samples")
        return
    clips = [samples_of(path) for path in sorted((bench.samples / "speech").iterdir())[:bench.limit]]
    compare(bench, f"{len(clips)} short recordings", clips)
    compare(bench, "one recording", [b"".join(clips)])
    compare(bench, "one with long silences", [bytes(2 * RATE * 60).join([*clips, b""])])
