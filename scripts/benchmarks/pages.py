"""Articles out of web pages, beside Readability.js on jsdom.

Each program reads all pages in one run, on the same single core. `inspect` also finds names, places
and a category, which the peer does not.
"""

import os
import shutil
from pathlib import Path

from benchmarks.frame import Bench, report, run_quietly, seconds

PEER_PACKAGES = ["@mozilla/readability@0.6.0", "jsdom@22.1.0"]


def run(bench: Bench) -> None:
    pages = sorted(bench.samples.rglob("*.html"))[:bench.limit] if bench.samples else []
    if not pages:
        raise SystemExit("This benchmark needs --samples with .html files in it")
    if shutil.which("npm") is None:
        raise SystemExit("This benchmark needs Node.js and npm")
    peer = bench.kept("readability", lambda folder: run_quietly(
        ["npm", "install", "--ignore-scripts", "--prefix", folder, *PEER_PACKAGES]))
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]

    store = bench.fresh("pages-store")
    ours = seconds([*one_core, *bench.newsfs(store, "inspect", "--json", *pages)], runs=3)
    theirs = seconds([*one_core, "env", f"NODE_PATH={peer / 'node_modules'}",
                      "node", Path(__file__).with_name("readability.js"), *pages])
    report(f"extract the articles of {len(pages)} pages, on one core", ours, "Readability", theirs)
