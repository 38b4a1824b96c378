"""What is hidden is on no route, and what is purged is in no byte of the store."""

import base64
import gzip
import json
import os
import re
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from email.message import EmailMessage

import pytest

from damage import select, spoil_value
from driver import ROOT, Newsfs
from portal import serving
from stories import CHESS, FLOOD, chess, flood
from tables import by_ref, load, row, rows

MARKER = re.compile(rb"zq[a-z]+", re.IGNORECASE)
SHOWN = {"zqletter", "zqkept", "zqodds", "zqouter", "zqinner", "zqparent", "zqsidebar", "zqlead", "zqpupil"}
PURGED = {"zqtrashed", "zqfiltered", "zqnested", "zqassociation", "zqpart", "zqrefused", "zqrow", "zqlabel"}
HIDDEN = PURGED | {"zqembargoed", "zqkilled", "zqunfiled"}
FUTURE = "2099-01-01T00:00:00Z"


def markers_in(data):
    """Also in base64, as mail and bags hold text."""
    found = {word.decode().lower() for word in MARKER.findall(data)}
    for run in re.findall(rb"[A-Za-z0-9+/]{40,}(?:\r?\n[A-Za-z0-9+/]+)*", data):
        joined = b"".join(run.split())
        found |= markers_in(base64.b64decode(joined[:len(joined) // 4 * 4]))
    return found


def text(number, marker):
    return f"{marker} {row(number)['body']}"


def mail(subject, body, **attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "Desk <desk@post.example>", subject
    message.set_content(body)
    for name, content in attachments.items():
        if isinstance(content, str):
            message.add_attachment(content, filename=f"{name}.txt", cte="base64")
        else:
            message.add_attachment(content, filename=f"{name}.eml")
    return message


def ninjs(number, body, **fields):
    return {"uri": f"urn:newsml:agency.example:{number}", "type": "text", "headline": f"Story {number}",
            "body_text": body, "versioncreated": "2024-03-05T10:00:00Z", "version": "1", **fields}


def package(part, headline):
    return f"""<packageItem xmlns="http://iptc.org/std/nar/2006-10-01/"
guid="urn:newsml:agency.example:all" version="1">
<contentMeta><headline>Morning package</headline></contentMeta><groupSet><group id="g">
<itemRef residref="urn:newsml:agency.example:{part}"><headline>{headline}</headline></itemRef>
</group></groupSet></packageItem>"""


def add(newsfs, name, content):
    path = newsfs.store.parent / name
    path.write_text(json.dumps(content) if isinstance(content, dict) else str(content))
    newsfs.run("add", path)


def one(newsfs, query):
    (item,) = newsfs.search(query)
    return item


def fill_and_hide(newsfs):
    rules = newsfs.store.parent / "rules.txt"
    rules.write_text("casino\n")
    newsfs.run("config", "set", "filter.rules", rules)
    newsfs.run("subscribe", "add", "all", "", "--kind", "detail")
    add(newsfs, "a.eml", mail("Letters", text(1, "zqletter"), kept=text(2, "zqkept"), spiked=text(3, "zqtrashed")))
    add(newsfs, "b.eml", mail("Odds", text(4, "zqodds"), odds=text(5, "zqfiltered") + " casino" * 3))
    add(newsfs, "c.eml", mail("Outer", text(6, "zqouter"), inner=mail("Inner", "zqinner", deep=text(7, "zqnested"))))
    add(newsfs, "d.json", ninjs(1, text(8, "zqparent"), associations={
        "side": ninjs(2, text(9, "zqembargoed"), embargoed=FUTURE), "box": ninjs(3, text(10, "zqkilled")),
        "list": ninjs(4, text(11, "zqsidebar")), "more": ninjs(7, text(17, "zqassociation"))}))
    add(newsfs, "e.json", ninjs(5, text(12, "zqlead"), associations={
        "related": ninjs(6, text(13, "zqunfiled"), embargoed=FUTURE)}))
    add(newsfs, "f.json", ninjs(8, text(14, "zqpart")))
    add(newsfs, "f.xml", package(8, "Zqpart is coming"))
    add(newsfs, "g.json", ninjs(3, "", version="2", pubstatus="canceled", versioncreated="2024-03-05T11:00:00Z"))
    load(newsfs, [row(15, body=text(15, "zqrefused")), row(16, id="15", body=text(16, "zqrow"))], "--source", "Old",
         status=1)
    newsfs.add_rows(chess(category="Zqlabel"))
    newsfs.add_rows(chess(id="next", title="Chess champion meets her coach", date="2024-05-03",
                          body=" ".join(reversed(CHESS.split()[:45])) + " zqpupil"))
    assert one(newsfs, "zqpupil")["category"] == "zqlabel"
    trashed = [one(newsfs, word)["id"] for word in ("zqtrashed", "zqnested", "zqassociation", "zqrow")]
    newsfs.run("rm", *trashed, *(by_ref(newsfs)[ref]["id"] for ref in ("chess", "urn:newsml:agency.example:8")))


def read_tree(top):
    for folder, folders, files in os.walk(top):
        yield " ".join(folders + files).encode()
        for name in files:
            with open(os.path.join(folder, name), "rb") as file:
                yield gzip.decompress(file.read()) if name.endswith(".gz") else file.read()


def unpacked(data):
    if data[:4] != b"\x28\xb5\x2f\xfd":
        return data
    tries = (subprocess.run(["zstd", "-dc", "-D", dictionary], input=data, capture_output=True)
             for dictionary in sorted((ROOT / "src/db/dictionaries").iterdir(), reverse=True))
    return next(done.stdout for done in tries if done.returncode == 0)


def stored_text(catalogue, version):
    """A record may be compressed against its original."""
    record, original = catalogue.execute("SELECT record, data FROM records JOIN versions USING (version)"
                                         " JOIN blobs ON blob = original WHERE version = ?", [version]).fetchone()
    if record[:1] != b"o":
        return unpacked(record)
    with tempfile.NamedTemporaryFile(buffering=0) as base:
        base.write(unpacked(original))
        return subprocess.run(["zstd", "-dc", "--patch-from", base.name], input=record[1:], capture_output=True,
                              check=True).stdout


def located(newsfs):
    """What the feature index points at."""
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
        for table, number in set(re.findall(r"#(blobs|records)/(\d+)", newsfs.run("index").stdout)):
            yield (stored_text(catalogue, number) if table == "records" else
                   unpacked(catalogue.execute("SELECT data FROM blobs WHERE blob = ?", [number]).fetchone()[0]))


def routes(newsfs, folder):
    """The markers on each route."""
    folder.mkdir()
    items = newsfs.search()
    commands = ["search --json", "headlines", "status", "report --by category", "import --refused 1",
                "import --history", "subscribe new all", *(f"show {item['id']}" for item in items)]
    seen = {"commands": [(done.stdout + done.stderr).encode()
                         for done in (newsfs.run(*command.split()) for command in commands)],
            "index": list(located(newsfs))}
    newsfs.run("export", "--bag", folder / "bag")
    newsfs.run("export", folder / "tables")
    seen["bag"], seen["tables"] = list(read_tree(folder / "bag")), list(read_tree(folder / "tables"))
    Newsfs(folder / "other").run("import", folder / "bag")
    with newsfs.mounted(folder / "mount") as top:
        seen["mount"] = [data for path in [*top.glob("by-*"), top / "latest", top / "subscriptions",
                                           *(top / "item" / item["id"] for item in items)] for data in read_tree(path)]
    with serving(newsfs) as portal:
        reader = portal.account(folder.name)
        paths = ["/api/items", "/api/events", "/api/facets/category",
                 *(f"/api/items/{item['id']}{part}" for item in items for part in ("", "/original"))]
        seen["http"] = [reader.get(path).body for path in paths]
    return {route: markers_in(b"\0".join(data)) for route, data in seen.items()}


def in_store(newsfs):
    """The markers in the store's files, and in every value of the catalogue once that is unpacked."""
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
        tables = catalogue.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        values = [unpacked(value) for (table,) in tables for each in catalogue.execute(f"SELECT * FROM {table}")
                  for value in each if isinstance(value, bytes)]
        values += [stored_text(catalogue, *each) for each in catalogue.execute("SELECT version FROM records")]
    files = [path.read_bytes() for path in newsfs.store.rglob("*") if path.is_file()]
    data = b"\0".join(values + files)
    return markers_in(data) | {word for word in PURGED if word.encode() in data.lower()}


def assert_hidden(newsfs, folder):
    for route, found in routes(newsfs, folder).items():
        assert {word for word in HIDDEN if any(each.startswith(word) for each in found)} == set(), route
        assert all(any(each.startswith(word) for each in found) for word in SHOWN), route


def test_hidden_items_are_on_no_route_and_purged_ones_in_no_byte(newsfs, tmp_path):
    fill_and_hide(newsfs)
    assert_hidden(newsfs, tmp_path / "hidden")
    assert "hidden" in one(newsfs, "zqletter")["notes"][0] and PURGED <= in_store(newsfs)

    newsfs.run("trash", "empty")
    newsfs.run("quarantine", "purge", newsfs.run("quarantine", "list").stdout.split()[0])
    assert PURGED & in_store(newsfs) == set()
    assert_hidden(newsfs, tmp_path / "purged")
    assert all("purged" in one(newsfs, word)["notes"][-1] for word in ("zqletter", "zqouter", "zqinner", "zqparent"))
    newsfs.run("check")
    newsfs.run("reindex")
    assert PURGED & in_store(newsfs) == set()


def test_a_store_of_format_1_comes_right(newsfs, tmp_path):
    """Release 0.2.0 made it by fill_and_hide(), and then purged the items zqtrashed, zqassociation and zqrow. It also
    filed wget's command line, with zqunfiled as the password, and polled a feed with that in its path."""
    subprocess.run(["tar", "-xJf", ROOT / "tests/filing/hiding-0.2.0.tar.xz", "--no-same-owner", "-C", tmp_path],
                   check=True)
    purged = {"zqtrashed", "zqassociation", "zqrefused"}
    assert purged <= in_store(newsfs)
    assert_hidden(newsfs, tmp_path / "upgraded")
    assert purged & in_store(newsfs) == set()
    newsfs.run("check")


def test_an_upgrade_drops_a_downloaders_cookies(newsfs, tmp_path):
    """Release 0.2.0 was given yt-dlp's JSON, with zqkept in the title and zqunfiled in a cookie and an address."""
    subprocess.run(["tar", "-xJf", ROOT / "tests/filing/download-0.2.0.tar.xz", "--no-same-owner", "-C", tmp_path],
                   check=True)
    assert "zqunfiled" in in_store(newsfs)
    with newsfs.mounted(tmp_path / "mount") as mount:
        original = mount / "item" / one(newsfs, "zqkept")["id"] / "original.json"
        assert markers_in(original.read_bytes()) == {"zqkept"}
    newsfs.run("check")


def test_an_original_is_whole_again_when_its_attachment_is_back(newsfs, mount, tmp_path):
    add(newsfs, "a.eml", mail("Letters", FLOOD, chess=CHESS))
    original, attached = mount / "item" / one(newsfs, "levee")["id"] / "original.eml", one(newsfs, "queen")["id"]
    assert original.read_bytes() == (tmp_path / "a.eml").read_bytes()
    newsfs.run("rm", attached)
    assert "Subject: Letters" in original.read_text() and "chess.txt" not in original.read_text()
    newsfs.run("restore", attached)
    assert original.read_bytes() == (tmp_path / "a.eml").read_bytes() and one(newsfs, "levee")["notes"] == []


def test_a_file_dropped_twice_keeps_its_original(newsfs, mount):
    add(newsfs, "a.txt", FLOOD)
    newsfs.run("rm", one(newsfs, "levee")["id"])
    add(newsfs, "b.txt", FLOOD)
    newsfs.run("trash", "empty")
    assert (mount / "item" / one(newsfs, "levee")["id"] / "original.txt").read_text() == FLOOD


def test_a_purged_association_is_cut_from_a_later_story(newsfs):
    side = ninjs(2, text(2, "zqassociation"))
    add(newsfs, "a.json", side)
    newsfs.run("rm", one(newsfs, "zqassociation")["id"])
    newsfs.run("trash", "empty")
    add(newsfs, "b.json", ninjs(1, FLOOD, associations={"related": side}))
    newsfs.run("trash", "empty")
    assert "zqassociation" not in in_store(newsfs) and "purged" in one(newsfs, "levee")["notes"][0]


def test_an_event_loses_the_name_that_a_hidden_item_stated(newsfs, mount):
    items = newsfs.add_rows(flood(event="Zqlabel"), chess())
    newsfs.run("event", "merge", items["flood"]["connector"], items["chess"]["connector"])
    assert "zqlabel" in markers_in(b"".join(read_tree(mount / "by-event")))
    newsfs.run("rm", items["flood"]["id"])
    assert markers_in(b"".join(read_tree(mount / "by-event"))) == set()
    newsfs.run("trash", "empty")
    assert "zqlabel" not in in_store(newsfs)


def test_a_hidden_item_teaches_no_category(newsfs):
    newsfs.add_rows(chess(category="Zqlabel"))
    newsfs.run("rm", one(newsfs, "chess")["id"])
    newsfs.add_rows(chess(id="next", title="Chess champion meets her coach",
                          body=" ".join(reversed(CHESS.split()[:45]))))
    assert one(newsfs, "coach")["category"] != "zqlabel"


@pytest.mark.parametrize("way", ["trash", "query", "quarantine"])
def test_a_learnt_category_comes_back_with_the_item_that_taught_it(newsfs, tmp_path, way):
    def pupil(name):
        return chess(id=name, title=f"Chess champion meets her {name}", body=" ".join(reversed(CHESS.split()[:45])))

    newsfs.add_rows(pupil("coach"))
    teacher = newsfs.add_rows(chess(category="Zqlabel", byline="Casino casino casino"))["chess"]["id"]
    newsfs.add_rows(pupil("rival") | {"body": " ".join(sorted(CHESS.split()[10:]))})
    before = {ref: item["category"] for ref, item in by_ref(newsfs).items()}
    assert before["rival"] == "zqlabel" != before["coach"]

    if way == "quarantine":
        (tmp_path / "rules.txt").write_text("casino\n")
        newsfs.run("config", "set", "filter.rules", tmp_path / "rules.txt")
    hide, bring_back = {"trash": (["rm", teacher], ["restore", teacher]),
                        "query": (["rm", "--query", "ref:chess"], ["undo"]),
                        "quarantine": (["quarantine", "apply"], ["quarantine", "release", teacher])}[way]
    for _ in range(1 if way == "quarantine" else 2):
        newsfs.run(*hide)
        assert newsfs.search("category:zqlabel") == []
        newsfs.run("reindex")
        newsfs.run(*bring_back)
        assert {ref: item["category"] for ref, item in by_ref(newsfs).items()} == before
    newsfs.run("check")


@pytest.mark.parametrize("trouble", [{"date": "someday"}, {"date": "someday", "id": ""}])
def test_a_refused_row_goes_with_the_item_that_it_became(newsfs, trouble):
    load(newsfs, [row(1, **trouble), row(2, date="never")], "--source", "Old", status=1)
    load(newsfs, rows(1), "--source", "Old")
    load(newsfs, [row(3, id="2")], "--source", "Other")
    newsfs.run("rm", *(item["id"] for item in newsfs.search()))
    for _ in range(2):
        assert [each["line"] for each in newsfs.json("import", "--refused", "1", "--json")] == [3]
        newsfs.run("trash", "empty")


def test_a_correction_passes_the_filter(newsfs, tmp_path):
    (tmp_path / "rules.txt").write_text("casino\n")
    newsfs.run("config", "set", "filter.rules", tmp_path / "rules.txt")
    item = newsfs.add_rows(flood())["flood"]["id"]
    assert "quarantine" in newsfs.run("edit", item, "body=A casino, a casino and a casino.").stderr
    assert newsfs.search() == [] and item in newsfs.run("quarantine", "list").stdout
    newsfs.run("quarantine", "release", item)
    newsfs.run("edit", item, "title=One more casino")
    assert one(newsfs, "casino")["id"] == item


@pytest.mark.parametrize("name, content", [
    ("a.eml", mail("Letters", FLOOD, spiked=text(3, "zqtrashed"))),
    ("a.json", ninjs(1, FLOOD, associations={"side": ninjs(2, text(3, "zqtrashed"))})),
], ids=["mail", "ninjs"])
def test_a_backup_from_before_a_purge_mends_a_stand_in_and_brings_back_nothing_purged(newsfs, tmp_path, name, content):
    add(newsfs, name, content)
    newsfs.run("backup", tmp_path / "backup")
    newsfs.run("rm", one(newsfs, "zqtrashed")["id"])
    newsfs.run("trash", "empty")
    before = newsfs.search(), select(newsfs, "SELECT hash, data FROM blobs")
    spoil_value(newsfs, "SELECT data FROM blobs")
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert (newsfs.search(), select(newsfs, "SELECT hash, data FROM blobs")) == before


def test_a_package_is_not_mended_with_its_words_from_before_a_purge(newsfs, tmp_path):
    add(newsfs, "part.json", ninjs(2, CHESS))
    add(newsfs, "all.xml", package(2, "zqpart"))
    newsfs.run("backup", tmp_path / "backup")
    newsfs.run("rm", one(newsfs, "queen")["id"])
    newsfs.run("trash", "empty")
    before = newsfs.search()
    spoil_value(newsfs, "SELECT data FROM blobs")
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert newsfs.search() == before
    newsfs.tamper("DELETE FROM records")
    newsfs.run("check", "--repair", "--from", tmp_path / "backup", "--salvage")
    assert "zqpart" not in newsfs.run("search", "--json").stdout and newsfs.search("zqpart") == []


def test_a_repaired_story_keeps_the_embargo_of_its_package(newsfs):
    add(newsfs, "a.json", ninjs(1, FLOOD, embargoed=FUTURE, associations={"side": ninjs(2, CHESS)}))
    newsfs.tamper("DELETE FROM records")
    newsfs.run("check", "--repair")
    newsfs.run("reindex")
    assert newsfs.search() == []
