"""One damaged text takes no other item with it, and is named wherever it is met."""

import errno
import os

import pytest

from damage import select, spoil_value
from drops import article, write
from stories import flood


def spoil_original(newsfs, ref):
    assert select(newsfs, f"SELECT substr(record, 1, 1) FROM records JOIN versions USING (version)"
                          f" WHERE ref = '{ref}'") == [(b"o",)], "its text does not depend on its original"
    spoil_value(newsfs, f"SELECT data FROM blobs JOIN versions ON blob = original WHERE ref = '{ref}'")


@pytest.fixture
def items(newsfs, tmp_path):
    """The item "bad" is damaged, and a backup has it sound."""
    items = newsfs.add_rows(*({"id": ref, "title": f"Harbour {ref}", "date": "2024-03-05", "source": "Post",
                               "body": f"The harbour master spoke. {article(ref, 600)}"}
                              for ref in ("first", "bad", "last")))
    newsfs.run("backup", tmp_path / "backup")
    spoil_original(newsfs, "bad")
    return items


def warning(item):
    return f"A stored text of item {item['id']} is damaged; run `newsfs check --repair`"


@pytest.mark.parametrize("command", [
    ["search"], ["search", "harbour"], ["search", "--json", "harbour"], ["search", "--mode=document"],
    ["search", "--mode=combined"], ["search", "--mode=briefing"], ["search", "--csv"], ["index"],
])
def test_a_command_gives_the_others_and_names_it(newsfs, items, command):
    done = newsfs.run(*command)
    assert done.stderr == f"newsfs: {warning(items['bad'])}\n"
    assert "Harbour first" in done.stdout and "Harbour last" in done.stdout


def test_it_is_listed_with_what_the_catalogue_knows_until_it_is_repaired(newsfs, items, tmp_path):
    shown = {item["ref"]: item for item in newsfs.search()}
    bad = shown.pop("bad")
    assert shown == {ref: items[ref] for ref in ("first", "last")}
    assert bad["notes"] == [warning(bad)]
    assert all(bad[field] == items["bad"][field] for field in ("id", "title", "date", "source", "path"))
    assert {"first", "last"} <= {item["ref"] for item in newsfs.search('"harbour master spoke"')}
    assert bad["id"] in newsfs.run("check", status=1).stdout
    newsfs.run("check", "--repair", "--from", tmp_path / "backup")
    assert {item["ref"]: item for item in newsfs.search()} == items


def test_nothing_is_derived_from_it(newsfs, items, tmp_path):
    for command in (["edit", items["bad"]["id"], "stars=5"], ["export", tmp_path / "tables"]):
        assert warning(items["bad"]) in newsfs.run(*command, status=1).stderr
    assert select(newsfs, "SELECT * FROM corrected_records") == []
    newsfs.run("edit", items["first"]["id"], "stars=5")
    newsfs.run("add", write(tmp_path / "new.txt", article("new")))


def test_the_tree_lists_all_and_refuses_only_its_text(items, mount):
    bad = items["bad"]
    for view in ("latest", "search/harbour", "by-type/text/full", "by-type/text/abstract", "by-date/2024/03/05"):
        assert len([entry.stat() for entry in os.scandir(mount / view) if "_" in entry.name]) == 3, view
    assert "harbour master" in (mount / items["first"]["path"]).read_text()
    with pytest.raises(OSError) as failure:
        (mount / bad["path"]).read_text()
    assert failure.value.errno == errno.EIO
    assert not (mount / "item" / bad["id"] / "body.txt").exists()
    for name in (f"item/{bad['id']}/abstract.txt", f"item/{bad['id']}/meta.json", "latest/digest.txt"):
        assert warning(bad) in " ".join((mount / name).read_text().split()), name


def test_http_lists_all_and_refuses_only_its_text(items, reader):
    bad = items["bad"]
    found = reader.get("/api/items", q="harbour", snippets="true").json["items"]
    assert {item["ref"]: item["notes"] for item in found} == {"first": [], "bad": [warning(bad)], "last": []}
    for path in ("news", "events", "briefing", "digests/digest.html", "digests/feed.xml", "digests/table.csv"):
        assert "Harbour last" in reader.get(f"/api/{path}").text, path
    reader.get("/api/digests/package.zip")
    assert reader.get(f"/api/stories/{bad['id']}").json["notes"] == [warning(bad)]
    assert reader.get(f"/api/items/{bad['id']}/story.txt", status=500).json["error"] == warning(bad)


def test_a_damaged_copy_leaves_the_text_that_is_shown(newsfs, mount):
    body = article("wire", 600)
    item = newsfs.add_rows(flood(source="Daily", body=body), flood(id="reprint", source="Post", body=body))["flood"]
    newsfs.run("unmount", mount)
    spoil_original(newsfs, "reprint")
    newsfs.run("mount", mount)
    (shown,) = newsfs.search()
    assert shown["notes"] == [warning(item)] and shown["abstract"] == item["abstract"]
    assert body.split()[-1] in (mount / item["path"]).read_text()
    assert item["id"] in newsfs.run("check", status=1).stdout
