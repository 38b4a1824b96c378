"""`add` and `inspect`: order, folders, files dropped together, and readers that fail."""

import gzip
import json
import os
import random
import signal
import sqlite3
import subprocess
import time
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

from driver import eventually
from drops import QUAKE, SUBTITLES, article, converters_of, make_clip, make_photo, readers_of, write

PAGE = f"""<html><head><title>Quake hits Chongqing</title>
<link rel="stylesheet" href="page_files/site.css"></head>
<body><article><h1>Quake hits Chongqing</h1><p>{QUAKE.split(chr(10))[2]}</p></article></body></html>"""
SIDECAR = json.dumps({"id": "w7", "title": "Rescue at dawn", "source": "Example Daily", "date": "2024-03-02"})


def rows(count):
    return "".join(json.dumps({"id": n, "title": f"Row {n}", "body": article(n)}) + "\n" for n in range(count))


def test_inspect_stores_nothing(newsfs, tmp_path):
    path = write(tmp_path / "quake.txt", QUAKE)
    (item,) = newsfs.json("inspect", "--json", path)
    assert (item["file"], item["ref"], item["title"]) == (str(path), "quake.txt", "Quake hits Chongqing")
    assert "Li Wei" in item["mentions"]["people"]
    assert "Quake hits Chongqing" in newsfs.run("inspect", path).stdout
    assert not newsfs.store.exists()


def test_files_and_their_rows_keep_their_order(newsfs, tmp_path):
    for n in range(150):
        write(tmp_path / "in" / f"a{n:03}.txt", article(n))
    write(tmp_path / "in" / "b.jsonl.gz", gzip.compress(rows(4000).encode()))
    write(tmp_path / "in" / "c.txt", QUAKE)
    refs = [item["ref"] for item in newsfs.json("inspect", "--json", tmp_path / "in")]
    assert refs == [f"a{n:03}.txt" for n in range(150)] + [str(n) for n in range(4000)] + ["c.txt"]


def test_bad_inputs_are_named_and_the_rest_is_filed(newsfs, tmp_path):
    write(tmp_path / "in" / "empty.txt", "")
    write(tmp_path / "in" / "noise.bin", random.Random(1).randbytes(3000))
    write(tmp_path / "in" / "rows.jsonl", rows(2) + "{broken\n" + json.dumps({"body": article(9)}) + "\n")
    good = write(tmp_path / "in" / "quake.txt", QUAKE)
    os.mkfifo(tmp_path / "in" / "pipe")
    done = newsfs.run("add", tmp_path / "in", tmp_path / "missing", status=1)
    for words in ("empty.txt: The file is empty", "noise.bin: ", "rows.jsonl: line 3: ", "pipe: ", "missing: "):
        assert words in done.stderr
    assert len(newsfs.search()) == 4
    assert good.read_text() == QUAKE


def test_add_passes_on_what_a_reader_noted(newsfs, tmp_path):
    path = write(tmp_path / "a.json", json.dumps({"body": article(1), "date": "03/04/2024"}))
    assert "03/04/2024" in newsfs.run("add", path).stderr


def test_adding_again_changes_nothing(newsfs, tmp_path):
    write(tmp_path / "in" / "quake.txt", "Source: Example Post\n" + QUAKE)
    write(tmp_path / "in" / "quake.json", SIDECAR)
    (tmp_path / "in" / "loop").symlink_to(tmp_path / "in")
    newsfs.run("add", tmp_path / "in")
    before = newsfs.search()
    assert "1 already stored" in newsfs.run("add", tmp_path / "in" / "quake.txt").stdout
    assert newsfs.search() == before


def test_a_cut_file_is_taken_only_when_accepted(newsfs, tmp_path):
    clip = make_clip(tmp_path / "clip.mp4")
    write(clip, clip.read_bytes()[: clip.stat().st_size * 2 // 3])
    assert "--accept-incomplete" in newsfs.run("add", clip, status=1).stderr
    assert newsfs.search() == []
    newsfs.run("add", "--accept-incomplete", clip)
    assert [item["type"] for item in newsfs.search()] == ["video"]


@pytest.mark.parametrize("packed", [False, True])
def test_litter_and_a_saved_pages_files_are_left_out(newsfs, tmp_path, packed):
    photo = make_photo(tmp_path / "photo.jpg").read_bytes()
    files = {
        "page_files/icon.jpg": photo,
        "page_files/site.css": "body { margin: 0 }",
        "page.html": PAGE,
        "case_files/notes.txt": article(1),
        ".DS_Store": b"\0\0\0\1Bud1",
        "__MACOSX/._page.html": b"\0\5\26\7",
    }
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
            write(tmp_path / "in" / name, content)
    newsfs.run("add", tmp_path / ("in.zip" if packed else "in"))
    assert sorted(item["ref"] for item in newsfs.search()) == ["notes.txt", "page.html"]


@pytest.mark.parametrize("order", ["json jpg txt", "txt jpg json", "jpg json txt"])
def test_one_stem_shares_an_event_and_a_sidecar_in_any_order(newsfs, tmp_path, order):
    write(tmp_path / "quake.txt", QUAKE)
    write(tmp_path / "quake.json", SIDECAR)
    make_photo(tmp_path / "quake.jpg")
    for ending in order.split():
        newsfs.run("add", tmp_path / f"quake.{ending}")
    items = newsfs.search()
    assert sorted(item["type"] for item in items) == ["image", "text"]
    assert len({item["connector"] for item in items}) == 1
    for item in items:
        assert (item["title"], item["source"], item["date"]) == ("Rescue at dawn", "Example Daily", "2024-03-02")


@pytest.mark.parametrize("second", [["txt"], ["txt", "json"], ["json", "txt"], ["json txt"]])
def test_a_sidecar_describes_the_files_it_came_with_once(newsfs, tmp_path, second):
    write(tmp_path / "in" / "story.txt", QUAKE)
    write(tmp_path / "in" / "story.json", SIDECAR)
    make_photo(tmp_path / "in" / "story.jpg")
    newsfs.run("add", tmp_path / "in")
    write(tmp_path / "in" / "story.txt", "Title: Mill reopens\nDate: 2024-05-06\n\n" + article(1))
    write(tmp_path / "in" / "story.json", json.dumps({"title": "Wheel turns again", "date": "2024-05-07"}))
    for call in second:
        newsfs.run("add", *(tmp_path / "in" / f"story.{ending}" for ending in call.split()))
    items = newsfs.search()
    own = ("Mill reopens", "2024-05-06") if second == ["txt"] else ("Wheel turns again", "2024-05-07")
    assert sorted((item["title"], item["date"]) for item in items) == sorted(
        [own] + [("Rescue at dawn", "2024-03-02")] * 2)
    assert len({item["connector"] for item in items}) == 2


@pytest.mark.parametrize("order", ["txt json", "json txt"])
@pytest.mark.parametrize("key, shown, value", [("byline", "byline", "Ann Example"), ("language", "language", "fr"),
                                               ("id", "ref", "w7")])
def test_a_sidecar_of_one_key_is_applied(newsfs, tmp_path, order, key, shown, value):
    write(tmp_path / "quake.txt", QUAKE)
    write(tmp_path / "quake.json", json.dumps({key: value}))
    for ending in order.split():
        newsfs.run("add", tmp_path / f"quake.{ending}")
    (item,) = newsfs.search()
    assert (item["title"], newsfs.show(item["id"])[shown]) == ("Quake hits Chongqing", value)


def test_a_story_under_unknown_keys_is_no_sidecar(newsfs, tmp_path):
    path = write(tmp_path / "a.json", json.dumps({"id": 7, "copy": article(1)}))
    assert "no news" in newsfs.run("add", path, status=1).stderr


def test_a_stem_joins_nothing_across_folders_or_rows_or_to_its_earlier_self(newsfs, tmp_path):
    newsfs.run("add", write(tmp_path / "a" / "news.txt", article(1)))
    newsfs.run("add", write(tmp_path / "a" / "news.txt", article(2)))
    newsfs.run("add", write(tmp_path / "b" / "news.md", article(3)))
    lines = "\n".join(json.dumps({"body": article(n)}) for n in (4, 5))
    newsfs.run("add", write(tmp_path / "a" / "news.jsonl", lines))
    assert len({item["connector"] for item in newsfs.search()}) == 5


def test_files_more_than_ten_minutes_apart_are_not_together(newsfs, tmp_path):
    newsfs.run("add", write(tmp_path / "news.txt", article(1)))
    newsfs.tamper("UPDATE recent_files SET at = at - 601")
    newsfs.run("add", write(tmp_path / "news.md", article(2)))
    assert len({item["connector"] for item in newsfs.search()}) == 2


@pytest.mark.parametrize("calls", [["clip.mp4 clip.en.srt"], ["clip.en.srt", "clip.mp4"], ["clip.mp4", "clip.en.srt"]])
def test_subtitles_become_the_clips_body(newsfs, tmp_path, calls):
    make_clip(tmp_path / "clip.mp4")
    write(tmp_path / "clip.en.srt", SUBTITLES)
    for names in calls:
        newsfs.run("add", *(tmp_path / name for name in names.split()))
    assert [item["type"] for item in newsfs.search()] == ["video"]
    assert len(newsfs.search("lighthouse")) == 1


@pytest.mark.parametrize("order", ["mp4 srt json", "json srt mp4"])
def test_sidecars_and_subtitles_keep_their_bytes_at_any_size(newsfs, tmp_path, order):
    make_clip(tmp_path / "clip.mp4")
    cues = "".join(f"{n}\n00:00:00,500 --> 00:00:01,500\nThe lighthouse has stood {n} days.\n\n" for n in range(5000))
    subtitles = write(tmp_path / "clip.srt", cues).read_bytes()
    sidecar = write(tmp_path / "clip.json", json.dumps({"title": "12 dead", "own": "x" * 300_000})).read_bytes()
    for ending in order.split():
        newsfs.run("add", tmp_path / f"clip.{ending}")
    corrected = write(tmp_path / "clip.json", json.dumps({"title": "13 dead"})).read_bytes()
    for _ in range(2):
        newsfs.run("add", tmp_path / "clip.json")
    (item,) = newsfs.search()
    assert item["title"] == "13 dead"
    with newsfs.mounted(tmp_path / "mount") as mount:
        kept = {path.name: path.read_bytes() for path in (mount / "item" / item["id"]).glob("s*")}
    assert kept == {"subtitles.en.srt": subtitles, "sidecar.json": sidecar, "sidecar_02.json": corrected}
    newsfs.run("check")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
@pytest.mark.parametrize("frame", [("[", ",\n", "]"), ("", "\r\n", "\r\n")])
def test_rows_in_any_encoding_keep_their_bytes(newsfs, tmp_path, encoding, frame):
    bodies = ["重庆市今天上午发生地震，目前没有人员伤亡，救援队伍正在赶往现场。", "央行宣布下调存款准备金率，银行间市场的利率随即回落。"]
    lines = [json.dumps({"id": str(n), "body": body, "own": " " * 300_000 * n}, ensure_ascii=False)
             for n, body in enumerate(bodies + ["全国各地迎来降雪天气，多条高速公路临时封闭。"])]
    newsfs.run("add", write(tmp_path / "rows.json", (frame[0] + frame[1].join(lines) + frame[2]).encode(encoding)))
    with newsfs.mounted(tmp_path / "mount") as mount:
        kept = {item["ref"]: next((mount / "item" / item["id"]).glob("original.*")).read_bytes()
                for item in newsfs.search()}
    assert kept == {str(n): line.encode(encoding.replace("16", "16-le")) for n, line in enumerate(lines)}


def test_a_web_archive_gives_its_clips_too(newsfs, tmp_path):
    make_clip(tmp_path / "clip.mp4")
    archive = b""
    for kind, body in [("text/html", PAGE.encode()), ("image/png", b"icon"),
                       ("video/mp4", (tmp_path / "clip.mp4").read_bytes())]:
        response = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\n\r\n".encode() + body
        archive += f"WARC/1.0\r\nWARC-Type: response\r\nContent-Length: {len(response)}\r\n\r\n".encode()
        archive += response + b"\r\n\r\n"
    newsfs.run("add", write(tmp_path / "crawl.warc", archive))
    assert sorted(item["type"] for item in newsfs.search()) == ["text", "video"]


def test_subtitles_alone_are_an_item(newsfs, tmp_path):
    newsfs.run("add", write(tmp_path / "clip.srt", SUBTITLES))
    assert [item["type"] for item in newsfs.search("lighthouse")] == ["text"]


def start_adding(newsfs, *paths):
    return subprocess.Popen(newsfs.command("add", *paths), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def start_adding_rows(newsfs, tmp_path):
    return start_adding(newsfs, write(tmp_path / "rows.jsonl", rows(6000)))


def confined_reader(process):
    def find():
        for pid in readers_of(process.pid):
            if "Seccomp:\t2" in Path(f"/proc/{pid}/status").read_text():
                return pid

    return eventually(find)


def test_a_reader_that_dies_once_costs_nothing(newsfs, tmp_path):
    process = start_adding_rows(newsfs, tmp_path)
    os.kill(confined_reader(process), signal.SIGKILL)
    assert process.communicate(timeout=120) == ("6000 new items\n", "")


@pytest.mark.parametrize("blow, words", [(signal.SIGKILL, "crashed"), (signal.SIGSTOP, "no progress")])
def test_a_file_that_always_stops_its_reader_costs_only_itself(newsfs, tmp_path, blow, words):
    if blow == signal.SIGSTOP:
        newsfs.run("config", "set", "read.timeout", "5")
    process = start_adding(newsfs, make_clip(tmp_path / "clip.mp4", 60), write(tmp_path / "quake.txt", QUAKE))
    while process.poll() is None:
        for pid in converters_of(process.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, blow)
        time.sleep(0.01)
    output, errors = process.communicate()
    assert (process.returncode, output) == (1, "1 new item, 1 not read\n"), errors
    assert "clip.mp4: " in errors and words in errors


def test_a_text_does_not_wait_for_a_clip(newsfs, tmp_path):
    process = start_adding(newsfs, make_clip(tmp_path / "clip.mp4", 60), write(tmp_path / "quake.txt", QUAKE))
    while not (converters := converters_of(process.pid)):
        assert process.poll() is None
        time.sleep(0.01)
    os.kill(converters[0], signal.SIGSTOP)
    try:
        assert [item["type"] for item in eventually(newsfs.search)] == ["text"]
    finally:
        os.kill(converters[0], signal.SIGCONT)
    assert process.communicate(timeout=120) == ("2 new items\n", "")


def test_archives_too_large_to_queue_are_read_in_order(newsfs, tmp_path):
    """Every reader is held up by the members that it has unpacked, and others must read those."""
    expected = []
    for outer in range(3):
        with zipfile.ZipFile(tmp_path / f"{outer}.zip", "w") as archive:
            for inner in range(4):
                ids = [f"{outer}-{inner}-{n}" for n in range(110)]
                lines = (json.dumps({"id": ref, "body": article(ref, 9), "unused": "x" * 100000}) for ref in ids)
                archive.writestr(f"{inner}.jsonl", "\n".join(lines))
                expected += ids
    assert [item["ref"] for item in newsfs.json("inspect", "--json", *sorted(tmp_path.glob("*.zip")))] == expected


def test_readers_have_no_privileges_or_secrets(newsfs, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "not-a-real-key")
    process = start_adding_rows(newsfs, tmp_path)
    pid = confined_reader(process)
    assert "NoNewPrivs:\t1" in Path(f"/proc/{pid}/status").read_text()
    assert b"not-a-real-key" not in Path(f"/proc/{pid}/environ").read_bytes()
    process.communicate(timeout=120)


def test_a_file_dropped_again_mends_its_stored_copy(newsfs, tmp_path):
    row = write(tmp_path / "quake.json", json.dumps({"body": QUAKE, "own": "x" * 300_000}))
    newsfs.run("add", row)
    (blob,) = (newsfs.store / "blobs").glob("*/*")
    blob.write_bytes(b"rot")
    newsfs.run("check", status=1)
    newsfs.run("add", row)
    assert blob.read_bytes() == row.read_bytes()
    newsfs.run("check")


def test_emptying_the_trash_waits_for_a_reader_and_holds_up_no_writer(newsfs):
    items = newsfs.add_rows({"id": "gone", "body": "Zanzibar quota."}, {"id": "kept", "body": QUAKE})
    newsfs.run("rm", items["gone"]["id"])
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM items").fetchall()
        with subprocess.Popen(newsfs.command("trash", "empty")) as emptying:
            eventually(lambda: not newsfs.run("trash", "list").stdout)
            newsfs.run("edit", items["kept"]["id"], "stars=5", timeout=40)
            assert emptying.poll() is None
            reader.rollback()
        assert emptying.returncode == 0
        assert (newsfs.store / "catalogue.db-wal").stat().st_size == 0
