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


def spoil_value(newsfs, sql):
    """Changes two bytes on the disk, more than a page's checksum can undo, in each value that `sql` selects."""
    catalogue = newsfs.store / "catalogue.db"
    for (value,) in select(newsfs, sql):
        value = value.encode() if isinstance(value, str) else value
        middle = catalogue.read_bytes().index(value[-64:]) + min(len(value), 64) // 2
        flip(catalogue, middle)
        flip(catalogue, middle + 1)


def wipe(newsfs, tree, kind="leaf", size=PAGE):
    """Zeros the end of the first page of that kind in a table or index."""
    (page,), = select(newsfs, f"SELECT min(pageno) FROM dbstat WHERE name = '{tree}' AND pagetype = '{kind}'")
    with open(newsfs.store / "catalogue.db", "r+b") as file:
        file.seek(page * PAGE - size)
        file.write(bytes(size))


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


def test_a_flipped_bit_anywhere_in_the_catalogue_changes_no_answer_and_is_found_and_undone(newsfs, items, thorough):
    assert "no faults" in newsfs.run("check").stdout
    catalogue = newsfs.store / "catalogue.db"
    sound, chance, before = catalogue.read_bytes(), random.Random(1), newsfs.search()
    pages = range(0, len(sound), PAGE)
    offsets = [page + chance.choice([chance.randrange(PAGE), chance.randrange(16), PAGE - chance.randrange(1, 99)])
               for page in (list(pages) * 4 if thorough else chance.sample(pages, 8))]
    for offset in offsets + [0, 16, 20, 63]:
        flip(catalogue, offset, chance.randrange(8))
        assert newsfs.search() == before, offset
        newsfs.run("check", status=1)
        newsfs.run("check", "--repair")
        assert catalogue.read_bytes() == sound, offset


def test_a_change_to_a_page_does_not_seal_its_damage_in(newsfs, items):
    catalogue = newsfs.store / "catalogue.db"
    flip(catalogue, catalogue.read_bytes().index(b"titleQueen sacrificed") + 5)
    newsfs.run("edit", items["chess"]["id"], "stars=4")
    assert newsfs.show(items["chess"]["id"])["title"] == "Queen sacrificed"
    newsfs.run("check")
    spoil_value(newsfs, "SELECT 'titleQueen sacrificed'")
    assert "check --repair" in newsfs.run("edit", items["bank"]["id"], "stars=4", status=1).stderr


def test_a_wrong_byte_is_undone_without_a_backup(newsfs, items):
    catalogue = newsfs.store / "catalogue.db"
    sound = catalogue.read_bytes()
    for bit in range(8):
        flip(catalogue, sound.index(b"titleQueen sacrificed") + 5, bit)
    newsfs.run("check", "--repair")
    assert catalogue.read_bytes() == sound


def test_a_reader_that_closes_last_does_no_harm(newsfs, items, tmp_path):
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as reader:
        reader.execute("SELECT * FROM news_items").fetchall()
        newsfs.run("add", write(tmp_path / "rows.jsonl", "".join(json.dumps(row) + "\n" for row in many(50, 9))))
        assert (newsfs.store / "catalogue.db-wal").stat().st_size > 0
    assert not (newsfs.store / "catalogue.db-wal").exists()
    assert len(newsfs.search("common")) == 52
    left_by_a_crash = write(newsfs.store / "blobs/ab" / ("ab" * 32), "stray")
    newsfs.run("backup", tmp_path / "backup")
    left_by_a_crash.unlink()
    newsfs.run("check")
    pages = (newsfs.store / "catalogue.db").read_bytes()
    assert all(any(pages[end - 8:end]) for end in range(PAGE, len(pages) + 1, PAGE))


def test_a_view_that_another_program_added_is_kept(newsfs, items):
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue, catalogue:
        catalogue.execute("CREATE VIEW mine AS SELECT title FROM news_items")
    before = everything(newsfs)
    assert "--salvage" in newsfs.run("check", "--repair", status=1).stderr
    newsfs.run("check", "--repair", "--salvage")
    assert everything(newsfs) == before and select(newsfs, "SELECT * FROM mine")


@pytest.mark.parametrize("tree, kind", [("records", "leaf"), ("index_blocks", "leaf"), ("items_by_event", "leaf"),
                                        ("prints", "internal")])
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


@pytest.mark.parametrize("table, options", [("items", []), ("holds", []), ("corrections", ["--from"]),
                                            ("versions", ["--from"])])
def test_a_destroyed_page_of_what_is_kept_is_salvaged_only_when_asked(newsfs, items, tmp_path, table, options):
    newsfs.run("backup", tmp_path / "backup")
    newsfs.run("rm", items["n0"]["id"])
    newsfs.run("trash", "empty", items["n0"]["id"])
    before = everything(newsfs)[0]
    wipe(newsfs, table, size=4096)
    options = [*options, tmp_path / "backup"] if options else []
    for _ in range(2):
        assert f'"{table}"' in newsfs.run("check", "--repair", *options, status=1).stderr
    newsfs.run("check", "--repair", "--salvage", *options)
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
    ("SELECT data FROM index_blocks LIMIT 1", "index_blocks"),
    ("SELECT bitmap FROM tag_sets WHERE slot = 0", "tag_sets"),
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
    assert "Damaged pages" not in newsfs.run("check", status=1).stdout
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
