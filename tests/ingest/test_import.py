"""Loads: modes, format files, guards, and all or nothing."""

import gzip
import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from driver import ROOT, eventually
from stories import BANK, FLOOD
from tables import as_csv, by_ref, load, row, rows, save

OLD = ("--source", "Old")
REFRESH = (*OLD, "--mode", "refresh")
FORCED = (*REFRESH, "--force")


def text_of(newsfs, ref):
    return newsfs.run("show", by_ref(newsfs)[ref]["id"]).stdout


def test_upsert_inserts_updates_and_can_be_repeated(newsfs):
    assert load(newsfs, rows(3), *OLD) == {"inserted": 3}
    before = by_ref(newsfs)
    assert load(newsfs, rows(3), *OLD) == {"unchanged": 3}
    assert load(newsfs, as_csv(rows(3), delimiter=";"), *OLD) == {"unchanged": 3}
    assert load(newsfs, [row(1, id="1.0")], *OLD, "--dry-run") == {"unchanged": 1}
    assert by_ref(newsfs) == before

    changed = [row(1), row(2, body=FLOOD, date="2024-02-01"), row(4)]
    assert load(newsfs, changed, *OLD, "--dry-run") == {"inserted": 1, "updated": 1, "unchanged": 1}
    assert by_ref(newsfs) == before
    assert load(newsfs, changed, *OLD) == {"inserted": 1, "updated": 1, "unchanged": 1}
    assert by_ref(newsfs)["2"]["id"] == before["2"]["id"] and FLOOD in text_of(newsfs, "2")

    assert load(newsfs, rows(3), *OLD) == {"updated": 1, "unchanged": 2}
    assert row(2)["body"] in text_of(newsfs, "2")
    assert [each["inserted"] for each in newsfs.json("import", "--history", "--json")] == [3, 0, 0, 1, 0]


@pytest.mark.parametrize("first, then", [("import", "import"), ("import", "add"), ("add", "import"), ("add", "add")])
def test_an_id_that_release_0_1_0_kept_as_a_decimal_stays_the_key(newsfs, tmp_path, first, then):
    """Each kept store is of format 1, and has rows 1 and 2 of the source Old, the first under the key 1.0."""
    subprocess.run(["tar", "-xJf", ROOT / "tests/ingest/decimal-ids.tar.xz", "--no-same-owner", "-C", tmp_path],
                   check=True)
    (tmp_path / first).rename(newsfs.store)
    before = {item["id"] for item in newsfs.search()}
    table = save(tmp_path / "then.csv", [row(1, id="1.0", source="Old", body=FLOOD), row(2, source="Old")])
    newsfs.run(then, table)
    assert {item["id"] for item in newsfs.search()} == before and len(newsfs.search("levee")) == 1
    newsfs.run("import", "--mode", "refresh", table)
    assert {item["id"] for item in newsfs.search()} == before


def test_insert_leaves_known_keys_alone_also_those_that_were_dropped(newsfs):
    newsfs.add_rows(row(1, source="Old"))
    load(newsfs, [row(2)], *OLD)
    table = [row(1, body=FLOOD), row(2, body=BANK), row(3)]
    assert load(newsfs, table, *OLD, "--mode", "insert") == {"inserted": 1, "unchanged": 2, "left": 2}
    assert newsfs.search("levee OR 央行") == []
    assert load(newsfs, table, *OLD) == {"updated": 2, "unchanged": 1}


@pytest.mark.parametrize("first, second, fields", [
    ((), (), {}), (OLD, ("--source", "New"), {}), (OLD, ("--source", "New"), {"source": "Wire"})])
def test_two_exports_that_number_from_one_stay_apart(newsfs, first, second, fields):
    load(newsfs, [row(1, **fields)], *first)
    assert load(newsfs, [row(2, id="1", **fields)], *second) == {"inserted": 1}
    assert len(newsfs.search()) == 2


def test_refresh_removes_what_is_gone_and_brings_back_what_returns(newsfs):
    load(newsfs, [row(9)], "--source", "Other")
    load(newsfs, rows(4), *OLD)
    ids = {ref: item["id"] for ref, item in by_ref(newsfs).items()}
    assert load(newsfs, rows(3), *FORCED) == {"unchanged": 3, "removed": 1}
    assert sorted(by_ref(newsfs)) == ["1", "2", "3", "9"]
    assert ids["4"] in newsfs.run("trash", "list").stdout
    assert load(newsfs, rows(4), *REFRESH) == {"unchanged": 3, "inserted": 1}
    assert by_ref(newsfs)["4"]["id"] == ids["4"]

    load(newsfs, rows(3), *FORCED)
    newsfs.run("trash", "empty")
    assert load(newsfs, rows(4), *OLD) == {"unchanged": 3, "inserted": 1}


@pytest.mark.parametrize("emptied", [False, True])
def test_what_the_user_deleted_stays_deleted(newsfs, emptied):
    load(newsfs, rows(3), *OLD)
    newsfs.run("rm", by_ref(newsfs)["3"]["id"])
    if emptied:
        newsfs.run("trash", "empty")
    for table in rows(3), rows(2), rows(3), rows(2) + [row(3, title="Changed")]:
        load(newsfs, table, *REFRESH)
        assert sorted(by_ref(newsfs)) == ["1", "2"]


def test_refresh_takes_only_its_own_copy_of_a_shared_story(newsfs):
    table = rows(2) + [row(3, body=FLOOD)]
    load(newsfs, table, *OLD)
    assert load(newsfs, [row(7, body=FLOOD)], "--source", "Post") == {"inserted": 1, "copies": 1}
    assert load(newsfs, rows(2), *FORCED) == {"unchanged": 2, "removed": 1}
    [item] = newsfs.search("levee")
    assert (item["source"], item["copies"]) == ("Post", []) and len(newsfs.search("source:Old")) == 2
    load(newsfs, table, *REFRESH)
    [item] = newsfs.search("levee")
    assert [copy["source"] for copy in item["copies"]] == ["Old"]
    assert newsfs.run("trash", "list").stdout == ""


def test_refresh_of_rows_with_no_key(newsfs):
    def keyless(*table):
        return [{key: value for key, value in each.items() if key != "id"} for each in table]
    load(newsfs, keyless(*rows(3), row(4, body=FLOOD)), *OLD)
    mended = row(4, body=FLOOD.replace("12 people", "13 people"))
    assert load(newsfs, keyless(*rows(2), mended), *FORCED) == {
        "unchanged": 2, "updated": 1, "removed": 1}
    assert len(newsfs.search()) == 3
    assert load(newsfs, keyless(*rows(2)), *FORCED) == {"unchanged": 2, "removed": 1}
    assert len(newsfs.search()) == 2


WHOLE = as_csv([row(number, body=row(number)["body"] + ", quoted") for number in range(1, 31)])
JSON_LINES = "".join(json.dumps(each) + "\n" for each in rows(30))


@pytest.mark.parametrize("content", [
    b"", WHOLE[:WHOLE.index("\n") + 1].encode(), WHOLE[:-200].encode(), WHOLE[:WHOLE.index("\n6,") + 1].encode(),
    WHOLE[:-3].encode(), WHOLE.replace("2024-03-02", "soon", 20).encode(), gzip.compress(WHOLE.encode())[:-300],
    JSON_LINES[:-100].encode(),
], ids=["empty", "header", "in-quotes", "at-line-end", "in-last-cell", "mostly-refused", "gzip", "json"])
def test_a_truncated_or_mostly_refused_file_changes_nothing(newsfs, tmp_path, content):
    load(newsfs, WHOLE, *OLD)
    before = newsfs.search()
    (tmp_path / "next").write_bytes(content)
    assert "Nothing was loaded" in newsfs.run("import", tmp_path / "next", *REFRESH, status=1).stderr
    assert newsfs.search() == before
    assert newsfs.json("import", "--history", "--json")[-1]["failure"]


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_file_cut_at_a_line_end_is_told_from_deletions(newsfs, tmp_path, newest_first):
    for count in range(240, 266, 8):
        table = rows(count)[::-1] if newest_first else rows(count)
        load(newsfs, table, *REFRESH)
    for kept in 240, 253:
        assert "ends where" in newsfs.run("import", "-", *REFRESH, input=as_csv(table[:kept]), status=1).stderr
    assert len(newsfs.search()) == 264

    table = table[:10] + table[25:-4]
    assert load(newsfs, table, *REFRESH) == {"unchanged": 245, "removed": 19}
    table = table[:-12] + [row(999)]
    assert load(newsfs, table, *REFRESH) == {"unchanged": 233, "inserted": 1, "removed": 12}
    assert load(newsfs, table[:-12], *FORCED) == {"unchanged": 222, "removed": 12}


def test_a_cut_in_the_first_of_two_files_is_seen(newsfs, tmp_path):
    files = save(tmp_path / "a.csv", rows(30)), save(tmp_path / "b.csv", rows(150)[30:])
    newsfs.run("import", *files, *REFRESH)
    save(files[0], rows(15))
    assert "a.csv ends where" in newsfs.run("import", *files, *REFRESH, status=1).stderr


def test_a_refresh_removes_a_tenth_of_each_source_at_most_and_says_what(newsfs, tmp_path):
    small, large = rows(20, source="Post"), rows(100, source="Wire")[20:]
    load(newsfs, small + large)
    ids = {ref: item["id"] for ref, item in by_ref(newsfs).items()}
    refresh = ("import", "-", "--mode", "refresh")
    stopped = newsfs.run(*refresh, input=as_csv(large[::-1] + small[3:]), status=1).stderr
    assert "3 of the 20 rows of Post" in stopped and "--force" in stopped
    planned = newsfs.run(*refresh, "--force", "--dry-run", input=as_csv(large + small[3:])).stdout
    assert planned.count("Would remove") == 3 and len(newsfs.search()) == 100
    said = newsfs.run(*refresh, input=as_csv(large + small[2:])).stdout.splitlines()
    assert sorted(said[1:]) == sorted(f"Removed {ids[each['id']]}  {each['id']}  {each['title']}" for each in small[:2])


def test_a_dry_run_counts_as_the_load_does(newsfs):
    newsfs.run("add", save(newsfs.store.parent / "export.csv", [row(1), row(2, id="", body=FLOOD, source="Old")]))
    table = [row(1), row(2, id="", body=FLOOD.replace("12 people", "13 people"), source="Old"), row(3), row(3, id="4")]
    before = newsfs.search()
    counts = load(newsfs, table, "--dry-run")
    assert newsfs.search() == before and newsfs.json("import", "--history", "--json") == []
    assert counts == load(newsfs, table) and counts["updated"] == counts["copies"] == 1


def test_a_refresh_needs_a_source_and_force_to_remove_most(newsfs, tmp_path):
    newsfs.run("import", save(tmp_path / "t.csv", rows(1)), "--mode", "refresh", status=2)
    load(newsfs, rows(30), *OLD)
    assert load(newsfs, rows(5), *REFRESH, "--force") == {"unchanged": 5, "removed": 25}


def test_refused_rows_are_reported_kept_and_never_taken_for_gone(newsfs, tmp_path):
    load(newsfs, rows(6), *OLD)
    table = [row(1), row(2, date="someday"), row(3, title="Earlier"), row(3), row(4), row(5)]
    assert load(newsfs, table, *FORCED, status=1) == {"unchanged": 4, "refused": 2, "removed": 1}
    assert sorted(by_ref(newsfs)) == ["1", "2", "3", "4", "5"]
    first, second = newsfs.json("import", "--refused", "2", "--json")
    assert first["line"] == 3 and "someday" in first["cause"] and first["row"] == as_csv(table).split("\r\n")[2]
    assert second["line"] == 4 and "line 5" in second["cause"]

    lines = "".join(json.dumps(each) + "\n" for each in rows(4)) + "{broken}\n"
    assert load(newsfs, lines, *REFRESH, status=1) == {"unchanged": 4, "refused": 1}


FORMAT = """
; The Chongqing bureau
[file]
separator = |  ; as the desk writes it
encoding\u00a0=\u3000gbk
key = 库 + 号
date-format = %d.%m.%y %H:%M
zone = Asia/Shanghai
source = Bureau
[columns]
title = HL
body = LEAD + TXT
date = TS
source = SRC
places = GEO
category = CAT
url =
[defaults]
category = society
stars = 2
[lookups]
category = sections.csv
[lookup source]
XH = Xinhua # the agency
[lookup places]
023 = China/Chongqing
010 = China/Beijing
"""


def test_a_format_file_maps_columns_and_codes(newsfs, tmp_path):
    described = ("--format", save(tmp_path / "bureau.ini", FORMAT))
    save(tmp_path / "sections.csv", "sep=;\nSections\ncode;section;sub\nT;sports;tennis\n")
    path = save(tmp_path / "t.dat", "库|号|HL|LEAD|TXT|TS|SRC|GEO|CAT|url\n"
                f"a|1|降准|导语|{BANK}|02.03.24 23:30|xh|023,010|T|none\n"
                f"b|1|Flood||{FLOOD}|NULL|||Z|none\n", "gbk")
    assert '"Z"' in newsfs.run("import", path, *described).stderr
    items = by_ref(newsfs)
    assert [items["a/1"][key] for key in ("source", "category", "time", "stars", "url")] == [
        "Xinhua", "sports/tennis", "2024-03-02T23:30:00+08:00", 2, None]
    assert sorted(place[1] for place in items["a/1"]["places"]) == ["Beijing", "Chongqing"]
    assert [items["b/1"][key] for key in ("source", "category", "date")] == ["Bureau", "society", None]

    save(tmp_path / "sections.csv", "T;sports;tennis\nZ;science;\n")
    assert "1 updated, 1 unchanged" in newsfs.run("import", path, *described).stdout
    assert by_ref(newsfs)["b/1"]["category"] == "science"


@pytest.mark.parametrize("text, status, word", [
    ("[file]\nseperator = ;", 2, "seperator"), ("[colums]\ntitle = a", 2, "colums"),
    ("[file]\nzone = Mars/Base", 2, "zone"), ("[file]\nencoding = runes", 2, "runes"),
    ("[lookups]\nsource = lost.csv", 2, "lost.csv"), ("[lookups]\rsource = none.csv", 2, "no rows"),
    ("[columns]\nbody = TXT", 1, "TXT")])
def test_a_faulty_format_file_names_its_fault(newsfs, tmp_path, text, status, word):
    (tmp_path / "none.csv").touch()
    assert word in newsfs.run("import", save(tmp_path / "t.csv", rows(1)), "--format", save(tmp_path / "f.ini", text),
                              status=status).stderr


def test_a_database_dump_from_a_pipe(newsfs, tmp_path):
    described = "[file]\nseparator = tab\nquote = none\nescape = backslash\nheader = no\n" \
                "[columns]\nkey = 1\ntitle = 2\nbody = 3\ndate = 4\n"
    newsfs.run("import", "-", "--format", save(tmp_path / "f.ini", described),
               input='1\t"Quoted"\tone\r\\n\\ntwo C:\\\\new\t\\N\n')
    assert '"Quoted"' in text_of(newsfs, "1") and "one\n\ntwo C:\\new" in text_of(newsfs, "1")


def test_json_lines_with_nested_members(newsfs, tmp_path):
    path = save(tmp_path / "t.jsonl", json.dumps(
        {"meta": {"n": 7, "at": 1709409600}, "title": "Flood", "body": f"<p>{FLOOD}</p>", "people": ["Li Wei"]}))
    newsfs.run("import", path, "--format", save(tmp_path / "f.ini",
                                                "[file]\nzone = UTC+8\n[columns]\nkey = meta.n\ndate = meta.at"))
    item = by_ref(newsfs)["7"]
    assert (item["time"], item["people"]) == ("2024-03-03T04:00:00+08:00", ["Li Wei"])
    assert "<p>" not in text_of(newsfs, "7")


def test_a_json_array_is_named_as_such(newsfs):
    assert "JSON array" in newsfs.run("import", "-", input=json.dumps(rows(2), indent=1), status=1).stderr


def test_a_select_on_a_sqlite_file(newsfs, tmp_path):
    path = tmp_path / "old.db"
    with sqlite3.connect(path) as db:
        db.execute("CREATE TABLE posts (id INTEGER, title, content, photo)")
        db.executemany("INSERT INTO posts VALUES (?, ?, ?, x'00ff')", [(1, "Flood", FLOOD), (2, "降准", BANK)])
    newsfs.run("import", path, *OLD, "--query", "SELECT id, title, content AS body FROM posts WHERE id = 2")
    assert list(by_ref(newsfs)) == ["2"]
    assert "1 inserted, 0 updated, 1 unchanged" in newsfs.run("import", path, *OLD).stdout
    newsfs.run("import", path, "--query", "DELETE FROM posts", status=2)


def database(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    return path


def test_sqlite_cells_of_every_type(newsfs, tmp_path):
    path = database(tmp_path / "old.db", f"""
        PRAGMA encoding = 'UTF-16';
        CREATE TABLE posts (id, doc, body, date);
        CREATE VIEW news AS SELECT id, json_extract(doc, '$.t') AS title, body, date FROM posts;
        INSERT INTO posts VALUES (1234567890123456.0, '{{"t": "A"}}', NULL, julianday('2024-03-02 08:15')),
          (1234567890123457.0, '{{"t": "B"}}', NULL, julianday('2024-03-03')),
          (x'00ff8081', '{{"t": "降准"}}', x'{BANK.encode().hex()}', 1709409600)""")
    newsfs.run("import", path, *OLD, "--query", "SELECT * FROM news; -- all of them")
    assert {ref: item["time"] or item["date"] for ref, item in by_ref(newsfs).items()} == {
        "1234567890123456": "2024-03-02T08:15:00", "1234567890123457": "2024-03-03",
        "00ff8081": "2024-03-02T20:00:00+00:00"}
    assert list(by_ref(newsfs, "央行")) == ["00ff8081"]


@pytest.mark.parametrize("query, status, cause", [
    ("SELECT * FROM posts; DELETE FROM posts", 2, "one SELECT"), ("VACUUM INTO 'copy.db'", 2, "one SELECT"),
    ("SELECT * FROM posts JOIN users ON users.id = posts.user", 1, 'Two columns are called "id"')])
def test_a_query_that_writes_or_is_ambiguous(newsfs, tmp_path, query, status, cause):
    path = database(tmp_path / "old.db", "CREATE TABLE posts AS SELECT 1 AS id, 'Flood' AS title, 7 AS user;"
                                         "CREATE TABLE users AS SELECT 7 AS id")
    assert cause in newsfs.run("import", path, *OLD, "--query", query, status=status, cwd=tmp_path).stderr
    assert newsfs.search() == []


def test_a_wal_database_in_use_or_in_a_folder_that_cannot_be_written(newsfs, tmp_path):
    (tmp_path / "cms").mkdir()
    path = database(tmp_path / "cms/old.db", "PRAGMA journal_mode = WAL; CREATE TABLE posts (id, title)")
    with closing(sqlite3.connect(path)) as db:
        db.executescript("INSERT INTO posts VALUES (1, 'Flood'); BEGIN; INSERT INTO posts VALUES (2, 'Draft')")
        newsfs.run("import", path, *OLD)
    path.parent.chmod(0o555)
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert b"1 read, 0 inserted" in subprocess.check_output(as_anyone + newsfs.command("import", path, *OLD))
    assert list(path.parent.iterdir()) == [path]
    path.parent.chmod(0o755)


def test_one_bad_file_fails_the_whole_load(newsfs, tmp_path):
    newsfs.run("import", save(tmp_path / "a.csv", rows(2)), tmp_path / "missing.csv", status=1)
    assert newsfs.search() == []


def is_being_written(newsfs):
    with sqlite3.connect(newsfs.store / "catalogue.db", timeout=0) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def test_a_load_is_all_or_nothing_also_when_killed(newsfs, tmp_path):
    load(newsfs, [row(0)], *OLD)
    path = save(tmp_path / "t.csv", rows(6000))
    with subprocess.Popen(newsfs.command("import", path, *OLD), stdout=subprocess.DEVNULL) as process:
        eventually(lambda: is_being_written(newsfs) or process.poll() is not None)
        assert len(newsfs.search()) in (1, 6001)
        process.kill()
    assert len(newsfs.search()) in (1, 6001)
    newsfs.run("import", path, *OLD)
    assert len(newsfs.search()) == 6001
    assert list(newsfs.store.glob("scratch/*/stage.db")) == []
