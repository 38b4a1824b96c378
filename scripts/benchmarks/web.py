"""The HTTP API against nginx serving the same bytes as files, and search while the server files an upload."""

import json
import re
import socket
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.frame import Bench, report, run_quietly, running

CONNECTIONS = 64
SECONDS = 1
ITEMS = 1000
WORDS = ["market", "president", "oil prices", "经济", "北京", "school", "发展", "election"]

NGINX = """daemon off; user {user}; worker_processes auto; pid {top}/nginx.pid; error_log {top}/error.log;
events {{ worker_connections 1024; }}
http {{
  access_log off; sendfile on; keepalive_requests 100000000; open_file_cache max=10000;
  client_body_temp_path {top}; proxy_temp_path {top}; fastcgi_temp_path {top};
  uwsgi_temp_path {top}; scgi_temp_path {top};
  server {{ listen 127.0.0.1:{port}; root {top}; }}
}}
"""

# wrk asks for the paths in turn.
ROTATION = """local paths, requests, turn = {{{paths}}}, {{}}, 0
function init() for i, path in ipairs(paths) do requests[i] = wrk.format(nil, path) end end
function request() turn = turn % #requests + 1; return requests[turn] end
"""


@dataclass
class Server:
    url: str
    token: str = ""

    def call(self, path: str, body: bytes | None = None) -> bytes:
        request = urllib.request.Request(self.url + path, body, {"Authorization": f"Bearer {self.token}"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return bytes(answer.read())


@contextmanager
def nginx(top: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (top / "nginx.conf").write_text(NGINX.format(top=top, port=port, user=top.owner()))
    with running(["/usr/sbin/nginx", "-e", top / "error.log", "-c", top / "nginx.conf"]) as process:
        while process.poll() is None and not (top / "nginx.pid").exists():
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}")


def microseconds_each(server: Server, script: Path, headers: list[str]) -> float:
    """The inverse of the rate that wrk reaches."""
    options = [option for header in [f"Authorization: Bearer {server.token}", *headers] for option in ("-H", header)]
    said = subprocess.check_output(["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}", "-s", str(script), *options,
                                    server.url], text=True)
    rate = re.search(r"Requests/sec:\s*(\S+)", said)
    if rate is None or "Non-2xx" in said or "Socket errors" in said:
        raise SystemExit(f"Requests failed:\n{said}")
    return 1e6 / float(rate[1])


def compare(work: str, ours: Server, theirs: Server, top: Path, paths: list[str], *headers: str) -> None:
    for path in paths:
        file = top / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(ours.call(path))
    script = top / "paths.lua"
    script.write_text(ROTATION.format(paths=",".join(f'"{path}"' for path in paths)))
    rounds = [[microseconds_each(server, script, list(headers)) for server in (ours, theirs)] for _ in range(3)]
    our_cost, their_cost = (statistics.median(costs[side] for costs in rounds) for side in (0, 1))
    report(work, our_cost, "nginx", their_cost, "µs")


def search_times(server: Server, while_filing: bool) -> list[float]:
    times: list[float] = []
    while True:
        for word in WORDS:
            start = time.perf_counter()
            server.call("/api/items?" + urlencode({"q": word, "limit": 20}))
            times.append(1000 * (time.perf_counter() - start))
            time.sleep(0.01)
        if not (json.loads(server.call("/api/inbox"))["waiting"] if while_filing else len(times) < 25 * len(WORDS)):
            return times


def print_latency(when: str, times: list[float]) -> None:
    hundredths = statistics.quantiles(times, n=100, method="inclusive")
    print(f"A search for 20 items {when}: median {hundredths[49]:.1f} ms, 99th percentile {hundredths[98]:.1f} ms"
          f" ({len(times)} searches)")


def run(bench: Bench) -> None:
    top, store = bench.fresh("web-nginx"), bench.fresh("web-store")
    lines = [json.dumps(row) + "\n" for row in bench.rows()]
    (top / "first.jsonl").write_text("".join(lines[::2]))
    run_quietly(["ffmpeg", "-f", "lavfi", "-i", "testsrc2=s=1280x720:d=10", "-preset", "ultrafast", top / "clip.mp4"])
    run_quietly(bench.newsfs(store, "add", top / "first.jsonl", top / "clip.mp4"))

    with bench.served(store) as (url, token), nginx(top) as theirs:
        ours = Server(url, token)

        def ids(query: str) -> list[str]:
            return [item["id"] for item in json.loads(ours.call(f"/api/items?q={query}&limit={ITEMS}"))["items"]]

        compare(f"item JSON, {CONNECTIONS} connections", ours, theirs, top,
                [f"/api/items/{item}" for item in ids("type:text")])
        clip = [f"/api/items/{item}/hd.mp4" for item in ids("type:video")]
        for kilobytes in (64, 1024):
            compare(f"{kilobytes} KiB ranges of a clip, {CONNECTIONS} connections", ours, theirs, top, clip,
                    f"Range: bytes=4096-{4096 + 1024 * kilobytes - 1}")

        print_latency("at rest", search_times(ours, while_filing=False))
        ours.call("/api/inbox?name=second.jsonl", "".join(lines[1::2]).encode())
        before = ours.call("/api/items?view=latest&limit=1")
        while ours.call("/api/items?view=latest&limit=1") == before:
            time.sleep(0.02)
        print_latency(f"while {len(lines) // 2} articles are filed", search_times(ours, while_filing=True))
