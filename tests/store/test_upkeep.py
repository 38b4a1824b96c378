"""check, reindex and backup."""

import json
import random
import re
import shutil
import sqlite3
import subprocess
import threading
import zipfile
from contextlib import closing

import pytest

from damage import PAGE, blob_file, flip, select, spoil_value, wipe
from driver import ROOT, Newsfs, eventually
from drops import QUAKE, SUBTITLES, article, make_clip, make_photo, write
from stories import FLOOD, bank, chess, flood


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


def rows_of(newsfs, *tables):
    return [select(newsfs, f"SELECT * FROM {table} ORDER BY 1, 2") for table in tables]


def test_a_flipped_bit_among_the_rows_is_harmless_or_found_and_mended(newsfs, items, tmp_path, thorough):
    newsfs.run("backup", tmp_path / "backup")
    catalogue, chance = newsfs.store / "catalogue.db", random.Random(1)
    tables = "versions", "corrections", "holds", "favourites", "blobs"
    sound, before = catalogue.read_bytes(), (newsfs.search(), rows_of(newsfs, *tables))
    pages = select(newsfs, "SELECT pageno, pgsize - unused FROM dbstat WHERE ncell > 0"
                           " AND name != 'sqlite_schema' ORDER BY name, pageno")
    found = 0
    for page, used in pages * 8 if thorough else chance.sample(pages, 12):
        offset = chance.choice([chance.randrange(12), *(PAGE - 1 - chance.randrange(used - 8) for _ in range(3))])
        catalogue.write_bytes(sound)
        flip(catalogue, (page - 1) * PAGE + offset, chance.randrange(8))
        done = newsfs.run("check", "--repair", "--from", tmp_path / "backup")
        found += "After the repair" in done.stdout
        assert (newsfs.search(), rows_of(newsfs, *tables)) == before, (page, offset)
    assert found > 6


@pytest.mark.parametrize("harm", [lambda newsfs: newsfs.tamper("DELETE FROM identity"),
                                  lambda newsfs: wipe(newsfs, "identity")], ids=["row", "page"])
def test_a_store_that_lost_the_key_of_its_ids_still_knows_its_backup(newsfs, items, tmp_path, harm):
    before, other = everything(newsfs), Newsfs(tmp_path / "other")
    other.add_rows(chess())
    newsfs.run("backup", tmp_path / "backup")
    harm(newsfs)
    assert "no backup of this store" in newsfs.run("check", "--repair", "--from", other.store, status=2).stderr
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert everything(newsfs) == before


def test_every_table_is_checked_unless_it_is_said_not_to_be(newsfs, items, tmp_path):
    newsfs.run("subscribe", "add", "all", "levee", "--command", "true")
    newsfs.run("config", "set", "filter.hits", "2")
    newsfs.run("backup", tmp_path / "backup")
    unsummed = re.findall(r'"(\w+)", NEWS_TABLE_UNSUMMED', (ROOT / "src/db/tables.c").read_text())
    tables = [name for name, in select(newsfs, "SELECT name FROM sqlite_schema WHERE type = 'table'")
              if name not in [*unsummed, "sqlite_sequence", "identity"] and select(newsfs, f"SELECT 1 FROM {name}")]
    before = everything(newsfs), [len(select(newsfs, f"SELECT 1 FROM {name}")) for name in tables]
    newsfs.tamper(";".join(f"DELETE FROM {name}" for name in tables))
    report = newsfs.run("check", status=1).stdout
    assert len(tables) > 12 and [name for name in tables if f'"{name}"' not in report] == []
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert (everything(newsfs), [len(select(newsfs, f"SELECT 1 FROM {name}")) for name in tables]) == before


def test_a_change_to_a_row_does_not_hide_its_damage(newsfs, tmp_path):
    newsfs.run("user", "add", "annabel", "--password-stdin", input="a long password\n")
    newsfs.run("backup", tmp_path / "backup")
    password = select(newsfs, "SELECT password FROM accounts")
    spoil_value(newsfs, "SELECT password FROM accounts")
    newsfs.run("user", "role", "annabel", "editor")
    assert '"accounts"' in newsfs.run("check", status=1).stdout
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert select(newsfs, "SELECT password FROM accounts") == password
    assert "editor" in newsfs.run("user", "list").stdout


def test_a_repair_undoes_nothing_that_was_done_since_the_backup(newsfs, items, tmp_path):
    newsfs.run("backup", tmp_path / "backup")
    newsfs.run("edit", items["chess"]["id"], "stars=2")
    newsfs.run("restore", items["n2"]["id"])
    newsfs.run("favourite", "add", items["n0"]["id"])
    before = everything(newsfs)
    spoil_value(newsfs, "SELECT 'titleQueen sacrificed'")
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert everything(newsfs) == before

    newsfs.run("edit", items["chess"]["id"], "title=Rook sacrificed")
    newsfs.tamper("UPDATE corrections SET value = 'Rock sacrificed' WHERE field = 'title'")
    assert '"corrections"' in newsfs.run("check", "--repair", "--from", tmp_path / "backup", status=1).stderr


@pytest.mark.parametrize("act", ["ANALYZE", "VACUUM", "REINDEX", ".backup",
                                 "CREATE TABLE _copy (id INTEGER PRIMARY KEY, seq); INSERT INTO _copy VALUES (1, 1)",
                                 "CREATE VIEW mine AS SELECT title FROM news_items"])
def test_the_catalogue_is_a_plain_sqlite_file(newsfs, items, tmp_path, act):
    before, copy = everything(newsfs), Newsfs(tmp_path / "backup")
    newsfs.run("backup", copy.store)
    if act == ".backup":
        newsfs.tamper(f".backup {tmp_path}/copy.db")
        (tmp_path / "copy.db").replace(newsfs.store / "catalogue.db")
    else:
        newsfs.tamper(act)
    assert "no faults" in newsfs.run("check").stdout and everything(newsfs) == before
    for _ in range(2):
        newsfs.run("backup", copy.store)
    copy.run("check")

    schema = select(newsfs, "SELECT name FROM sqlite_schema WHERE name NOT GLOB 'sqlite_stat*' ORDER BY 1")
    wipe(newsfs, "items_by_event")
    newsfs.run("check", "--repair")
    assert select(newsfs, "SELECT name FROM sqlite_schema ORDER BY 1") == schema and everything(newsfs) == before


@pytest.mark.skipif(not shutil.which("litestream"), reason="Litestream is not installed")
def test_a_replica_by_litestream_is_a_sound_store(newsfs, items, tmp_path):
    replica, restored = f"file://{tmp_path}/replica", Newsfs(tmp_path / "restored")

    def restore():
        shutil.rmtree(restored.store, ignore_errors=True)
        restored.store.mkdir()
        done = subprocess.run(["litestream", "restore", "-o", restored.store / "catalogue.db", replica], timeout=60)
        return done.returncode == 0 and everything(restored) == everything(newsfs)

    with subprocess.Popen(["litestream", "replicate", newsfs.store / "catalogue.db", replica]) as litestream:
        try:
            eventually(restore)
            newsfs.add_rows(*many(50, 9))
            newsfs.run("edit", items["bank"]["id"], "title=Replicated")
            eventually(restore)
            newsfs.run("check")
        finally:
            litestream.terminate()
    restored.run("check")


def test_a_row_from_another_program_stops_nothing_and_can_be_accepted(newsfs, items):
    newsfs.tamper("INSERT INTO settings VALUES ('filter.hits', '3')")
    assert newsfs.search("levee") and '"settings"' in newsfs.run("check", status=1).stdout
    assert "--salvage" in newsfs.run("check", "--repair", status=1).stderr
    newsfs.run("check", "--repair", "--salvage")
    assert newsfs.run("config", "get", "filter.hits").stdout.strip() == "3"


def test_a_reader_that_closes_last_does_no_harm(newsfs, items, tmp_path):
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as reader:
        reader.execute("SELECT * FROM news_items").fetchall()
        newsfs.run("add", write(tmp_path / "rows.jsonl", "".join(json.dumps(row) + "\n" for row in many(50, 9))))
        assert (newsfs.store / "catalogue.db-wal").stat().st_size > 0
    assert not (newsfs.store / "catalogue.db-wal").exists()
    assert len(newsfs.search("common")) == 52
    newsfs.run("backup", tmp_path / "backup")
    newsfs.run("check")


@pytest.mark.parametrize("tree, kind", [("records", "leaf"), ("index_blocks", "leaf"), ("items_by_event", "leaf"),
                                        ("index_segments", "leaf"), ("prints", "internal")])
def test_a_destroyed_page_of_what_is_derived_needs_no_backup(newsfs, items, mount, tmp_path, tree, kind):
    newsfs.add_rows(*many(60, 9))
    newsfs.run("trash", "empty")
    before = everything(newsfs)
    newsfs.run("backup", tmp_path / "backup")
    wipe(newsfs, tree, kind)
    assert "damaged" in newsfs.run("backup", tmp_path / "backup", status=1).stderr
    newsfs.run("check", "--repair")
    assert everything(newsfs) == before
    write(mount / "inbox/quake.txt", QUAKE)
    newsfs.run("wait")
    assert len(list((mount / "search/rubble").iterdir())) == 1


@pytest.mark.parametrize("table, remedy", [("items", "--salvage"), ("holds", "--salvage"), ("items", "--from"),
                                           ("corrections", "--from"), ("versions", "--from")])
def test_a_destroyed_page_of_what_is_kept_needs_a_backup_or_leave_to_salvage(newsfs, items, tmp_path, table, remedy):
    newsfs.run("backup", tmp_path / "backup")
    newsfs.run("rm", items["n0"]["id"])
    newsfs.run("trash", "empty", items["n0"]["id"])
    before = everything(newsfs)[0]
    wipe(newsfs, table, size=4096)
    for _ in range(2):
        assert f'"{table}"' in newsfs.run("check", "--repair", status=1).stderr
    newsfs.run("check", "--repair", remedy, *[tmp_path / "backup"] * (remedy == "--from"))
    assert everything(newsfs)[0] == before


def test_a_destroyed_page_of_originals_comes_back_from_a_backup(newsfs, items, tmp_path):
    newsfs.run("backup", tmp_path / "backup")
    originals = select(newsfs, "SELECT version, data FROM versions JOIN blobs ON blob = original ORDER BY 1")
    wipe(newsfs, "blobs")
    assert "--from BACKUP" in newsfs.run("check", "--repair", status=1).stderr
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert select(newsfs, "SELECT version, data FROM versions JOIN blobs ON blob = original ORDER BY 1") == originals


def test_a_lost_catalogue_is_not_replaced_by_an_empty_one(newsfs, tmp_path):
    newsfs.run("add", write(tmp_path / "large.txt", article(1, 40000)))
    (newsfs.store / "catalogue.db").write_bytes(b"")
    assert "lost its catalogue.db" in newsfs.run("check", "--repair", status=1).stderr
    assert len(list(newsfs.store.glob("blobs/*/*"))) == 1


@pytest.mark.parametrize("sql, words", [
    ("SELECT record FROM records", "stored text is damaged"),
    ("SELECT record FROM corrected_records", "damaged"),
    ("SELECT data FROM index_blocks LIMIT 1", "word index"),
    ("SELECT substr(bitmap, 9) FROM tag_sets WHERE slot = 0", "irectories"),
])
def test_what_is_derived_is_repaired(newsfs, items, sql, words):
    before = everything(newsfs)
    spoil_value(newsfs, sql)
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
    "UPDATE index_blocks SET checksum = 1",
])
def test_wrong_rows_are_found_by_their_meaning_and_repaired(newsfs, items, sql):
    before = everything(newsfs)
    newsfs.tamper(sql)
    newsfs.run("check", status=1)
    newsfs.run("check", "--repair")
    assert everything(newsfs) == before


def test_a_damaged_correction_is_not_passed_off_as_repaired(newsfs, items, tmp_path):
    newsfs.run("backup", tmp_path / "backup")
    before = everything(newsfs)
    spoil_value(newsfs, "SELECT 'titleQueen sacrificed'")
    assert '"corrections"' in newsfs.run("check", "--repair", status=1).stderr
    newsfs.run("check", status=1)
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    newsfs.run("reindex")
    assert everything(newsfs) == before


def test_a_clip_gets_its_renditions_sidecar_and_subtitles_back(newsfs, tmp_path):
    sidecar = write(tmp_path / "storm.json", json.dumps({"title": "After the storm", "stars": 5}))
    newsfs.run("add", make_clip(tmp_path / "storm.mp4"), sidecar, write(tmp_path / "storm.srt", SUBTITLES))
    before = newsfs.search("lighthouse")
    rendition = blob_file(newsfs, "SELECT blob FROM renditions WHERE name = 'hd.flv'")
    sound = rendition.read_bytes()
    flip(rendition, len(sound) // 2)
    assert f"its hd.flv at {rendition} is damaged" in newsfs.run("check", status=1).stdout
    spoil_value(newsfs, "SELECT substr(record, 1, 64) FROM records")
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
    spoil_value(newsfs, "SELECT data FROM blobs WHERE location = 0")
    assert "catalogue is damaged" in newsfs.run("backup", tmp_path / "backup", status=1).stderr
    assert newsfs.run("check", "--repair", status=1).stderr.count("--from BACKUP") == 2
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert original.read_text() == text


def test_a_text_is_kept_once_and_comes_back_with_its_original(newsfs, tmp_path):
    text = article(1, 2000)
    newsfs.run("add", write(tmp_path / "long.txt", text))
    newsfs.run("reindex")
    (record, original), = select(newsfs, "SELECT length(record), length(data) FROM records, blobs")
    assert record < original / 5
    newsfs.run("backup", tmp_path / "backup")
    before = everything(newsfs)
    spoil_value(newsfs, "SELECT substr(data, 100, 64) FROM blobs")
    assert "its original" in newsfs.run("check", status=1).stdout
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert everything(newsfs) == before


def test_a_damaged_original_is_renewed_by_adding_its_file_again(newsfs, tmp_path):
    newsfs.run("add", write(tmp_path / "quake.txt", QUAKE))
    spoil_value(newsfs, "SELECT data FROM blobs")
    assert "Add its file again" in newsfs.run("check", "--repair", status=1).stderr
    newsfs.run("add", tmp_path / "quake.txt")
    newsfs.run("check")


def test_a_text_is_read_again_only_if_it_comes_out_the_same(newsfs, tmp_path):
    rows = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in (bank(), chess()))
    with zipfile.ZipFile(tmp_path / "wire.zip", "w") as archive:
        archive.writestr("day/quake.txt", QUAKE)
    newsfs.run("add", write(tmp_path / "gbk.jsonl", rows.encode("gbk")), tmp_path / "wire.zip",
               write(tmp_path / "memo.txt", article(1)), write(tmp_path / "memo.json", '{"title": "A memo"}'),
               write(tmp_path / "table.csv", "id,title,body\nrow,Harbour shut,The harbour is shut by ice.\n"))
    before = {item["ref"]: item for item in newsfs.search()}
    newsfs.tamper("DELETE FROM records")
    failures = newsfs.run("check", "--repair", status=1).stderr.splitlines()
    assert [before["row"]["id"] in line and "--salvage" in line for line in failures] == [True]
    newsfs.run("check", "--repair", "--salvage")
    after = {item["ref"]: item for item in newsfs.search()}
    row = after.pop("row")
    assert (row["title"], row["notes"]) == ("Harbour shut", ["salvaged after damage"]) and newsfs.search("ice")
    assert [(item["title"], item["abstract"]) for item in after.values()] == [
        (before[ref]["title"], before[ref]["abstract"]) for ref in after] and len(after) == 4


def test_the_catalogue_is_no_input(newsfs, items):
    for command in ("add", "import"):
        assert "own catalogue" in newsfs.run(command, newsfs.store / "catalogue.db-shm", status=1).stderr


def test_a_blob_of_no_item_is_reported_and_set_aside(newsfs, items):
    stray = write(newsfs.store / "blobs" / "ab" / ("ab" * 32), "stray")
    assert f"{stray} belongs to no item" in newsfs.run("check", status=1).stdout
    newsfs.run("check", "--repair")
    assert not stray.exists() and (newsfs.store / "strays" / stray.name).read_text() == "stray"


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


def test_a_restored_store_filters_and_names_as_before_without_its_files(newsfs, tmp_path):
    rules = write(tmp_path / "home/rules.txt", "floodwater\n")
    (tmp_path / "home/link").symlink_to(write(tmp_path / "home/aliases", "Wei the Mayor = Li Wei\n"))
    for setting in (("filter.rules", rules), ("filter.hits", 1), ("aliases", tmp_path / "home/link")):
        newsfs.run("config", "set", *setting)
    newsfs.run("backup", tmp_path / "backup")
    shutil.rmtree(tmp_path / "home")
    restored = Newsfs(tmp_path / "restored")
    Newsfs(tmp_path / "backup").run("backup", restored.store)
    restored.run("add", write(tmp_path / "quake.txt", QUAKE), write(tmp_path / "flood.txt", FLOOD))
    assert [item["people"] for item in restored.search()] == [["Wei the Mayor"]]
    write(rules, "schoolgirl\n")
    assert "chess" not in restored.add_rows(chess())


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


def test_purged_names_leave_no_trace_among_those_that_stay(newsfs):
    def name(number):
        return "zq" + "".join(random.Random(number).choices("abcdefghiklmnop", k=9))

    items = newsfs.add_rows(*({"id": name(n), "title": name(n), "body": article(n, 20), "people": [f"Ann {name(n)}"],
                               "source": name(n), "category": name(n), "places": [name(n)], "event": name(n)}
                              for n in range(1500)))
    newsfs.run("edit", items[name(1)]["id"], "source=Other")
    newsfs.run("rm", *(items[name(n)]["id"] for n in range(0, 1500, 3)))
    newsfs.run("trash", "empty")
    found = set(re.findall("zq[a-p]{9}", (newsfs.store / "catalogue.db").read_bytes().decode("latin-1").lower()))
    assert found == {name(n) for n in range(1500) if n % 3}
    assert f"source:{name(1)}" in newsfs.run("report", "history", items[name(1)]["id"]).stdout
    newsfs.run("check")
