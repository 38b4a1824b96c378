"""check, reindex and backup."""

import json
import random
import shutil
import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest

from driver import Newsfs
from drops import QUAKE, SUBTITLES, article, make_clip, make_photo, write
from stories import FLOOD, bank, chess, flood

PAGE = 8192


def flip(path, offset, bit=0):
    with open(path, "r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 1 << bit]))


def select(newsfs, sql):
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
        return catalogue.execute(sql).fetchall()


def flip_value(newsfs, sql):
    """Flips a bit on the disk in each value that `sql` selects."""
    catalogue = newsfs.store / "catalogue.db"
    for (value,) in select(newsfs, sql):
        value = value.encode() if isinstance(value, str) else value
        flip(catalogue, catalogue.read_bytes().index(value[-64:]) + min(len(value), 64) // 2)


def blob_file(newsfs, where):
    (name,), = select(newsfs, f"SELECT lower(hex(hash)) FROM blobs WHERE blob = ({where})")
    return newsfs.store / "blobs" / name[:2] / name


def many(count, start=0):
    return [{"id": f"n{n}", "title": f"Common {n}", "body": article(n)} for n in range(start, start + count)]


@pytest.fixture
def items(newsfs):
    """With a copy, corrections, a merged event, a favourite and an item in the trash."""
    reprint = flood(id="reprint", source="Post")
    items = newsfs.add_rows(flood(source="Daily"), reprint, chess(), bank(), *many(3))
    newsfs.run("edit", items["chess"]["id"], "title=Queen sacrificed", "stars=5", "people=Ann Lee")
    newsfs.run("event", "merge", items["n0"]["connector"], items["n1"]["connector"])
    newsfs.run("favourite", "add", items["bank"]["id"])
    newsfs.run("rm", items["n2"]["id"])
    return items


def everything(newsfs):
    queries = ["", "levee", "降准", "sacrificed", "title:queen", "person:Lee", "stars:5", "source:Post", "date:2024-03"]
    return [sorted(newsfs.search(query), key=lambda item: item["id"]) for query in queries], [
        newsfs.run(*command).stdout for command in (["favourite", "list"], ["trash", "list"])]


def test_a_flipped_bit_is_found_anywhere_in_the_catalogue(newsfs, items, thorough):
    assert "no faults" in newsfs.run("check").stdout
    catalogue = newsfs.store / "catalogue.db"
    sound, chance = catalogue.read_bytes(), random.Random(1)
    pages = range(0, len(sound), PAGE)
    for page in list(pages) * 4 if thorough else chance.sample(pages, 16):
        offset = chance.choice([chance.randrange(PAGE), chance.randrange(16), PAGE - chance.randrange(1, 99)])
        flip(catalogue, page + offset, chance.randrange(8))
        newsfs.run("check", status=1)
        catalogue.write_bytes(sound)


@pytest.mark.parametrize("sql, words", [
    ("SELECT record FROM records", "stored text is damaged"),
    ("SELECT record FROM corrected_records", "damaged"),
    ("SELECT data FROM index_blocks LIMIT 1", "word index"),
    ("SELECT bitmap FROM tag_sets WHERE slot = 0", "tag_sets"),
])
def test_what_is_derived_is_repaired(newsfs, items, sql, words):
    before = everything(newsfs)
    flip_value(newsfs, sql)
    assert words in newsfs.run("check", status=1).stdout
    assert "After the repair" in newsfs.run("check", "--repair").stdout
    newsfs.run("check")
    assert everything(newsfs) == before


@pytest.mark.parametrize("sql", [
    "UPDATE items SET title = 'Wrong' WHERE item = 1",
    "UPDATE items SET state = 0",
    "UPDATE tags SET items = 7",
    "UPDATE events SET began = 19990101",
    "DELETE FROM tag_sets",
    "DELETE FROM records WHERE version = 1",
    "DELETE FROM index_blocks",
])
def test_wrong_rows_are_found_by_their_meaning_and_repaired(newsfs, items, sql):
    before = everything(newsfs)
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue, catalogue:
        catalogue.execute(sql)
    assert [line for line in newsfs.run("check", status=1).stdout.splitlines()[:-1] if "Damaged pages" not in line]
    subprocess.run(newsfs.command("check", "--repair"), timeout=120)
    newsfs.run("check")
    assert everything(newsfs) == before


def test_a_damaged_correction_is_not_passed_off_as_repaired(newsfs, items):
    flip_value(newsfs, "SELECT 'titleQueen sacrificed'")
    assert '"corrections"' in newsfs.run("check", "--repair", status=1).stderr


def test_a_clip_gets_its_renditions_sidecar_and_subtitles_back(newsfs, tmp_path):
    sidecar = write(tmp_path / "storm.json", json.dumps({"title": "After the storm", "stars": 5}))
    newsfs.run("add", make_clip(tmp_path / "storm.mp4"), sidecar, write(tmp_path / "storm.srt", SUBTITLES))
    before = newsfs.search("lighthouse")
    rendition = blob_file(newsfs, "SELECT blob FROM renditions WHERE name = 'hd.flv'")
    sound = rendition.read_bytes()
    flip(rendition, len(sound) // 2)
    assert f"its hd.flv at {rendition} is damaged" in newsfs.run("check", status=1).stdout
    flip_value(newsfs, "SELECT substr(record, 1, 64) FROM records")
    newsfs.run("check", "--repair")
    assert newsfs.search("lighthouse") == before != []
    assert blob_file(newsfs, "SELECT blob FROM renditions WHERE name = 'hd.flv'").stat().st_size == len(sound)


@pytest.mark.parametrize("harm", [lambda path: flip(path, 9), lambda path: path.unlink(),
                                  lambda path: path.write_bytes(path.read_bytes() + b"x")])
def test_an_original_comes_back_only_from_a_backup(newsfs, tmp_path, harm):
    text = article(1, 40000)
    newsfs.run("add", write(tmp_path / "large.txt", text), write(tmp_path / "quake.txt", QUAKE))
    newsfs.run("backup", tmp_path / "backup")
    original = blob_file(newsfs, "SELECT original FROM versions WHERE ref = 'large.txt'")
    harm(original)
    assert "original" in newsfs.run("backup", tmp_path / "second", status=1).stderr
    flip_value(newsfs, "SELECT data FROM blobs WHERE location = 0")
    assert "catalogue is damaged" in newsfs.run("backup", tmp_path / "backup", status=1).stderr
    assert newsfs.run("check", "--repair", status=1).stderr.count("--from BACKUP") == 2
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert original.read_text() == text


def test_a_blob_of_no_item_is_reported_and_removed(newsfs, items):
    stray = write(newsfs.store / "blobs" / "ab" / ("ab" * 32), "stray")
    assert f"{stray} belongs to no item" in newsfs.run("check", status=1).stdout
    newsfs.run("check", "--repair")
    assert not stray.exists()


def test_reindex_changes_nothing_that_was_right(newsfs, items, tmp_path):
    newsfs.run("add", make_photo(tmp_path / "photo.jpg"))
    before, history = everything(newsfs), select(newsfs, "SELECT count(*) FROM history")
    assert "0 changed" in newsfs.run("reindex").stdout
    assert (everything(newsfs), select(newsfs, "SELECT count(*) FROM history")) == (before, history)
    assert newsfs.add_rows(flood(id="third", source="Echo"))["flood"]["copies"][-1]["source"] == "Echo"
    newsfs.run("check")


def test_reindex_applies_aliases_and_announces_nothing_again(newsfs, mount, tmp_path):
    log = tmp_path / "announced"
    newsfs.run("subscribe", "add", "all", "levee", "--command", f"cat >> {log}")
    item = newsfs.add_rows(flood(body="Mayor Robert Quill spoke. Robert Quill wept. " + FLOOD))["flood"]
    newsfs.run("subscribe", "deliver")
    announced = log.read_text()
    assert len(list((mount / "by-person/Robert Quill").iterdir())) == 1

    newsfs.run("config", "set", "aliases", write(tmp_path / "aliases", "Bob Quill = Robert Quill, 奎尔\n"))
    assert "1 changed" in newsfs.run("reindex").stdout
    assert newsfs.search("person:奎尔")[0]["people"] == ["Bob Quill"]
    assert [path.name for path in (mount / "by-person").iterdir()] == ["Bob Quill"]
    assert [item["id"] in path.name for path in (mount / "by-person/Robert Quill").iterdir()] == [True]
    newsfs.run("subscribe", "deliver")
    assert log.read_text() == announced != ""


def test_searches_stay_whole_and_edits_hold_during_a_reindex(newsfs):
    ids = [item["id"] for item in newsfs.add_rows(*many(2500)).values()]
    running = subprocess.Popen(newsfs.command("reindex"))
    edited = 0
    while running.poll() is None:
        newsfs.run("edit", ids[edited * 997 % 2500], "title=Common zebra")
        edited += 1
        assert newsfs.run("search", "common").stdout.count("Common") >= 2500
    assert running.returncode == 0 and len(newsfs.search("zebra")) == edited
    newsfs.run("check")


def test_a_backup_is_a_store_and_the_next_writes_only_what_changed(newsfs, items, tmp_path):
    newsfs.run("add", write(tmp_path / "large.txt", article(1, 40000)))
    large = newsfs.add_rows(*many(1500, 10))["large.txt"]
    write(newsfs.store / "inbox/day/quake.txt", QUAKE)
    write(newsfs.store / "rejected/junk.bin", "junk")
    copy = Newsfs(tmp_path / "deep/backup")
    newsfs.run("backup", copy.store)
    assert everything(copy) == everything(newsfs)
    assert (copy.store / "inbox/day/quake.txt").read_text() == QUAKE and (copy.store / "rejected/junk.bin").exists()

    newsfs.run("wait")
    assert newsfs.run("backup", copy.store).stdout.endswith("kB\n")
    assert copy.search("chongqing") and not (copy.store / "inbox/day/quake.txt").exists()
    newsfs.run("rm", large["id"])
    newsfs.run("trash", "empty")
    newsfs.run("backup", copy.store)
    assert not [path for path in (copy.store / "blobs").rglob("*") if path.is_file()]
    assert (copy.store / "catalogue.db").stat().st_size == (newsfs.store / "catalogue.db").stat().st_size
    assert everything(copy) == everything(newsfs)
    copy.run("check")


def test_a_backup_overwrites_nothing_else(newsfs, items, tmp_path):
    copy, other = Newsfs(tmp_path / "backup"), Newsfs(tmp_path / "other")
    newsfs.run("backup", copy.store)
    assert "another store" in other.run("backup", copy.store, status=1).stderr
    assert "no backup of this store" in other.run("check", "--repair", "--from", copy.store, status=2).stderr
    assert "neither empty nor a backup" in copy.run("backup", newsfs.store, status=1).stderr
    assert "inside" in newsfs.run("backup", newsfs.store / "inbox/x", status=2).stderr
    with copy.mounted(tmp_path / "mount"):
        assert "in use" in newsfs.run("backup", copy.store, status=1).stderr
    copy.add_rows(*many(1, 50))
    assert "would be lost" in newsfs.run("backup", copy.store, status=1).stderr


def test_a_backup_while_files_arrive_has_each_that_was_dropped_before_it(newsfs, mount, tmp_path):
    dropped, is_done = [], threading.Event()

    def drop():
        while not is_done.wait(0.01):
            name = f"{len(dropped)}.txt"
            write(mount / "inbox" / name, article(name, 40000 if len(dropped) % 100 == 0 else 60))
            dropped.append(name)

    dropper = threading.Thread(target=drop)
    dropper.start()
    copies = []
    try:
        with open(mount / "inbox" / "half.txt", "w") as half:
            print(QUAKE[:80], file=half, flush=True)
            while len(copies) < 3:
                before = set(dropped)
                newsfs.run("backup", tmp_path / "backup")
                if any((mount / "latest").iterdir()):
                    copies.append((Newsfs(shutil.copytree(tmp_path / "backup", tmp_path / f"{len(copies)}")), before))
    finally:
        is_done.set()
        dropper.join()
    for copy, before in copies:
        copy.run("check")
        assert "half.txt stays as incomplete" in copy.run("wait").stderr
        refs = [item["ref"] for item in copy.search()]
        assert before <= set(refs) and len(refs) == len(set(refs))


def test_emptying_the_trash_under_a_mount_frees_the_space_and_leaves_no_word(newsfs, mount, tmp_path):
    def stored():
        return b"".join(path.read_bytes() for path in newsfs.store.rglob("*") if path.is_file()).lower()

    newsfs.add_rows(chess())
    empty = (newsfs.store / "catalogue.db").stat().st_size
    secret = {"title": "Zanzibarian plot", "people": ["Quentin Xylander"], "event": "Zanzibarian affair"}
    write(mount / "inbox/zanzibarian.json", json.dumps({**secret, "body": FLOOD}))
    write(mount / "inbox/rows.jsonl", "".join(json.dumps({**row, **secret}) + "\n" for row in many(1500)))
    newsfs.run("wait")
    doomed = [item["id"] for item in newsfs.search("zanzibarian")]
    newsfs.run("edit", doomed[0], "comments=Xylander denies it")
    newsfs.run("favourite", "add", doomed[0])
    full = len(stored())
    newsfs.run("rm", *doomed)
    newsfs.run("trash", "empty")

    holders = [path.name for path in newsfs.store.rglob("*") if path.is_file()
               and any(word in path.read_bytes().lower() for word in (b"zanzibarian", b"xylander"))]
    assert holders == [] and b"schoolgirl" in stored()
    assert (newsfs.store / "catalogue.db").stat().st_size - empty < (full - empty) / 4
    newsfs.run("check")
