"""Changes by query, rules for names, and drops."""

import json
import os
import shutil
import subprocess

import pytest

from drops import article, write
from stories import FLOOD, bank, chess, filler, flood


def refs(newsfs, query):
    return sorted(item["ref"] for item in newsfs.search(query))


def test_an_edit_by_query_is_previewed_made_and_taken_back(newsfs):
    items = newsfs.add_rows(flood(source="Gazette"), chess(source="Gazette"), bank(source="Wire"))
    newsfs.run("edit", items["flood"]["id"], "stars=4", "people+=Ada Quill")
    before = newsfs.search()
    change = ("edit", "--query", "source:Gazette", "source=Courier", "stars=2", "people+=Li Wei")
    listed = newsfs.run(*change, "--dry-run").stdout
    assert {line.split()[0] for line in listed.splitlines()} == {items["flood"]["id"], items["chess"]["id"]}
    assert newsfs.search() == before and not newsfs.json("undo", "--list", "--json")

    assert "2 items" in newsfs.run(*change).stdout
    assert refs(newsfs, 'source:Courier stars:2 person:"Li Wei"') == ["chess", "flood"]
    assert [(c["query"], c["items"]) for c in newsfs.json("undo", "--list", "--json")] == [("source:Gazette", 2)]
    newsfs.run("undo")
    assert newsfs.search() == before
    newsfs.run("undo", status=1)
    newsfs.run("check")


def test_an_undo_parts_the_events_that_an_edit_joined(newsfs):
    newsfs.add_rows(flood(event="Arden"), chess(event="Arden"), bank(), filler(1))
    newsfs.run("edit", "--query", "-ref:n1", "event=Valley week")
    assert refs(newsfs, 'event:"Valley week"') == ["bank", "chess", "flood"]
    newsfs.run("undo")
    events = {item["ref"]: item["connector"] for item in newsfs.search()}
    assert events["flood"] == events["chess"] and len(set(events.values())) == 3
    assert not newsfs.search('event:"Valley week"')
    newsfs.run("check")


def test_an_empty_value_reaches_items_that_no_longer_match(newsfs):
    newsfs.add_rows(flood(source="Gazette"), chess(source="Courier"))
    newsfs.run("edit", "--query", "source:Gazette", "source=Courier")
    newsfs.run("edit", "--query", "source:Gazette", "source=")
    assert refs(newsfs, "source:Gazette") == ["flood"]


def test_an_undo_leaves_later_corrections(newsfs):
    items = newsfs.add_rows(flood(), chess(), bank())
    newsfs.run("edit", "--query", "date:2024", "byline=First")
    newsfs.run("edit", "--query", "chess", "byline=Second")
    newsfs.run("edit", items["bank"]["id"], "byline=Own")
    assert "later values: 2" in newsfs.run("undo", 1).stderr
    assert {i["ref"]: i["byline"] for i in newsfs.search()} == {"flood": None, "chess": "Second", "bank": "Own"}
    newsfs.run("undo")
    newsfs.run("undo")
    assert {i["ref"]: i["byline"] for i in newsfs.search()} == {"flood": None, "chess": None, "bank": "Own"}


def test_a_removal_by_query_is_restored_without_what_was_trashed_by_hand(newsfs):
    items = newsfs.add_rows(flood(), chess(), bank(), *map(filler, range(510)))
    newsfs.run("rm", items["chess"]["id"])
    newsfs.run("rm", "--query", "-ref:bank", "--dry-run")
    assert len(newsfs.json("trash", "list", "--json")) == 1
    newsfs.run("rm", "--query", "-ref:bank")
    assert refs(newsfs, "date:2024") == ["bank"]
    newsfs.run("restore", items["flood"]["id"])
    newsfs.run("rm", items["flood"]["id"])
    newsfs.run("restore", "--query", "-ref:bank")
    assert sorted(item["ref"] for item in newsfs.json("trash", "list", "--json")) == ["chess", "flood"]
    newsfs.run("check")


@pytest.mark.parametrize("args", [
    ("rm", "--query", " "), ("rm", "--query", "stars:9"), ("rm", "--query", "levee", "abcdef"),
    ("rm", "--dry-run", "abcdef"), ("edit", "--query", "levee", "--dry-run", "stars=9"),
    ("edit", "--query", "levee", "title=x", "colour=red"), ("rm", "--query", "drop:x"), ("undo", "x"),
    ("names", "merge", "colour", "a", "b"), ("names", "rename", "source", "Wire"),
    ("names", "rename", "source", "Wire", " "), ("names", "rename", "place", "China", "/China/Inner"),
])
def test_wrong_calls_change_nothing(newsfs, args):
    items = newsfs.add_rows(flood(source="Wire", places=["China"]))
    newsfs.run(*args, status=2)
    assert newsfs.search() == [items["flood"]]


def test_a_merge_holds_for_hidden_and_later_items_and_through_reindex(newsfs):
    items = newsfs.add_rows(flood(people=["Ada Quill", "Ada Qwill"]), chess(people=["Ada Qwill"]))
    newsfs.run("rm", items["chess"]["id"])
    newsfs.run("names", "merge", "person", "Ada Quill", "ada qwill")
    newsfs.run("restore", "--all")
    newsfs.add_rows(bank(people=["ADA QWILL"]))
    for _ in range(2):
        assert [item["people"] for item in newsfs.search()] == [["Ada Quill"]] * 3
        assert refs(newsfs, 'person:"Ada Quill"') == refs(newsfs, 'person:"Ada Qwill"') == ["bank", "chess", "flood"]
        newsfs.run("check")
        newsfs.run("reindex")
    [rule] = newsfs.json("names", "list", "--json")
    assert (rule["kind"], rule["name"], rule["becomes"], rule["items"]) == ("person", "Ada Qwill", "Ada Quill", 3)

    newsfs.run("edit", items["chess"]["id"], "people-=Ada Quill")
    assert newsfs.show(items["chess"]["id"])["people"] == []
    newsfs.run("names", "undo", "person", "Ada Qwill")
    assert refs(newsfs, 'person:"Ada Quill"') == ["flood"]
    assert refs(newsfs, 'person:"Ada Qwill"') == ["bank", "chess", "flood"]
    newsfs.run("check")


def test_a_renamed_name_keeps_its_tone(newsfs):
    body = "Prosecutors accused Ada Quill of fraud and corruption. Ada Quill is a disgraced liar, critics said."
    item = newsfs.add_rows(flood(body=body, people=["Ada Quill", "Vladimir Putin"]))["flood"]
    assert item["tones"]["Ada Quill"] < 0
    newsfs.run("names", "rename", "person", "Ada Quill", "Ada Reed")
    newsfs.run("names", "rename", "person", "普京", "Putin")
    for _ in range(2):
        renamed = newsfs.show(item["id"])
        assert set(renamed["people"]) == {"Ada Reed", "Putin"}
        assert renamed["tones"]["Ada Reed"] == item["tones"]["Ada Quill"]
        newsfs.run("reindex")
    newsfs.run("names", "rename", "person", "Ada Reed", "Ada Quill")
    assert [rule["name"] for rule in newsfs.json("names", "list", "--json")] == ["Vladimir Putin"]


def test_a_dropped_name_leaves_its_items(newsfs):
    item = newsfs.add_rows(flood(organisations=["Arden Waterworks"], source="Wire"))["flood"]
    newsfs.run("names", "drop", "org", "Arden Waterworks")
    newsfs.run("names", "drop", "source", "Wire")
    later = newsfs.add_rows(chess(organisations=["Arden Waterworks"], source="Wire"))
    assert [(i["organisations"], i["source"]) for i in later.values()] == [([], None)] * 2
    assert "dropped" in newsfs.run("edit", item["id"], "organisations+=Arden Waterworks", status=2).stderr
    newsfs.run("names", "drop", "person", "Nobody Known", status=1)
    newsfs.run("check")
    newsfs.run("names", "undo", "organisation", "Arden Waterworks")
    newsfs.run("names", "undo", "source", "Wire")
    assert refs(newsfs, 'org:"Arden Waterworks" source:Wire') == ["chess", "flood"]


def test_a_place_moves_with_the_places_in_it(newsfs):
    newsfs.add_rows(flood(places=["China/Hubei/Wuhan"]))
    newsfs.run("names", "rename", "place", "湖北", "/Central/Hubei")
    newsfs.add_rows(chess(places=["Wuhan"]))
    newsfs.run("config", "set", "language", "zh")
    for _ in range(2):
        found = newsfs.search("place:Central")
        assert len(found) == 2 and all(["Central", "湖北", "武汉"] in item["places"] for item in found)
        assert not newsfs.search("place:China")
        newsfs.run("reindex")
    newsfs.run("names", "undo", "place", "China/Hubei")
    assert refs(newsfs, "place:China") == ["chess", "flood"]


def test_spellings_of_a_source_meet_and_others_can_be_merged(newsfs):
    sources = ["THE ARDEN TIMES", "Arden Times", "The Arden-Times", "Arden Times Weekly", "TV-5", "TV5+"]
    newsfs.add_rows(*(filler(n, source=source) for n, source in enumerate(sources)))
    assert refs(newsfs, 'source:"The Arden Times"') == refs(newsfs, 'source:"Arden Times"') == ["n0", "n1", "n2"]
    assert refs(newsfs, "source:TV5") == ["n4"]
    newsfs.run("names", "rename", "source", "Arden Times", "The Arden Times")
    assert {item["source"] for item in newsfs.search('source:"Arden Times"')} == {"The Arden Times"}

    # A source that only a copy has, whose id stays its own.
    newsfs.add_rows(flood(source="Wire"), flood(source="AT", date="2024-03-03"))
    newsfs.run("names", "merge", "source", "Arden Times", "AT")
    [item] = newsfs.search('levee source:"Arden Times"')
    assert [copy["source"] for copy in item["copies"]] == ["The Arden Times"]
    newsfs.run("check")
    newsfs.run("names", "undo", "source", "AT", "Arden Times")
    assert [item["source"] for item in newsfs.search("ref:n1")] == ["Arden Times"]
    assert not newsfs.search('levee source:"Arden Times"')


def test_a_name_that_was_taken_back_hides_no_longer_one(newsfs):
    newsfs.add_rows(flood(source="Arden News"))
    newsfs.run("names", "rename", "source", "Arden News", "Arden")
    newsfs.run("names", "undo", "source", "Arden News")
    assert refs(newsfs, "source:Arden") == ["flood"]


def test_a_purge_leaves_only_what_a_rule_names(newsfs):
    newsfs.add_rows(flood(people=["Ada Qwill", "Omar Zedekar"]), chess())
    newsfs.run("names", "rename", "person", "Ada Qwill", "Ada Quill")
    newsfs.run("edit", "--query", "person:Zedekar OR chess", "byline=Desk")
    newsfs.run("edit", "--query", "levee", "title=Zedekar speaks")
    newsfs.run("rm", "--query", "Zedekar")
    newsfs.run("trash", "empty")
    for file in newsfs.store.glob("catalogue.db*"):
        assert b"zedekar" not in file.read_bytes().lower()
    assert newsfs.add_rows(bank(people=["Ada Qwill"]))["bank"]["people"] == ["Ada Quill"]
    newsfs.run("check")


def test_names_are_mended_in_the_tree(newsfs, mount):
    newsfs.add_rows(flood(people=["Ada Quill"], places=["China/Hubei/Wuhan"], source="THE WIRE"),
                    chess(people=["Ada Qwill", "Storm Bert"], places=["France"]))

    def run(*args, fails=False):
        assert (subprocess.run(args, cwd=mount, capture_output=True, timeout=30).returncode != 0) == fails

    def listed(path):
        return sorted(os.listdir(mount / path))

    run("mv", "by-person/Ada Qwill", "by-person/Ada Quill")
    assert listed("by-person") == ["Ada Quill", "Storm Bert"] and len(listed("by-person/Ada Quill")) == 2
    run("mv", "by-person/Ada Quill", "by-person/Ada Reed")
    assert len(listed("by-person/Ada Reed")) == 2 and not (mount / "by-person/Ada Quill").exists()
    run("mv", "by-source/THE WIRE", "by-source/The Wire")
    assert listed("by-source") == ["The Wire"]
    run("mv", "by-place/China/Hubei", "by-place/France/")
    assert listed("by-place") == ["France"] and len(listed("by-place/France/Hubei/Wuhan")) == 1

    rules = newsfs.json("names", "list", "--json")
    run("mv", "by-person/Ada Reed", "by-source/", fails=True)
    run("rmdir", "by-date/2024/by-person/Storm Bert", fails=True)
    run("rm", "-rf", "by-person", "by-place", "by-source", fails=True)
    run("find", "by-person", "by-place", "-delete", fails=True)
    for view in ("by-person", "by-place"):
        shutil.rmtree(mount / view, ignore_errors=True)
    assert newsfs.json("names", "list", "--json") == rules

    run("rmdir", "by-person/Storm Bert")
    assert listed("by-person") == ["Ada Reed"] and len(newsfs.search()) == 2


def test_a_moved_directory_can_be_read_at_once(newsfs, mount):
    newsfs.add_rows(flood(places=["China/Hubei/Wuhan"]), chess(places=["France", "China/Beijing"]))
    here, there = mount / "by-place/China/Hubei", mount / "by-place/France/Hubei"
    for _ in range(20):
        subprocess.run(["mv", here, there], check=True, timeout=30)
        assert len(os.listdir(there / "Wuhan")) == 1 and not here.exists()
        here, there = there, here
    assert not newsfs.json("names", "list", "--json")


def test_a_mistaken_drop_is_undone_without_older_items(newsfs, tmp_path):
    older = newsfs.add_rows(flood(source="Wire", date="2024-03-05"))["flood"]
    write(tmp_path / "wrong/a.txt", article(1))
    write(tmp_path / "wrong/b.txt", article(2))
    write(tmp_path / "wrong/copy.json", json.dumps({"body": FLOOD, "source": "Gazette", "date": "2024-03-04"}))
    for _ in range(2):
        newsfs.run("add", tmp_path / "wrong")
    wrong, first = newsfs.json("drops", "--json")
    assert (wrong["way"], wrong["items"], wrong["copies"], wrong["first_file"]) == ("add", 2, 1, "wrong/a.txt")
    assert newsfs.show(older["id"])["drop"] == first["id"]
    newsfs.run("reindex")
    newsfs.run("rm", "--query", f"drop:{wrong['id']}")
    assert [item["id"] for item in newsfs.search()] == [older["id"]]
    assert "2 trashed" in newsfs.run("drops").stdout
    newsfs.run("trash", "empty")
    newsfs.run("check")


def test_each_import_and_each_burst_is_a_drop(newsfs, mount, tmp_path):
    write(tmp_path / "rows.csv", f"id,body\n1,{article(1)!r}\n2,{article(2)!r}\n".replace("'", '"'))
    newsfs.run("import", tmp_path / "rows.csv")
    for burst in ((3, 4, 5), (6,)):
        for number in burst:
            write(tmp_path / f"burst{burst[0]}/{number}.txt", article(number))
        (tmp_path / f"burst{burst[0]}").rename(newsfs.store / f"inbox/burst{burst[0]}")
        newsfs.run("wait")
    drops = newsfs.json("drops", "--json")
    assert [(drop["way"], drop["items"]) for drop in drops] == [("inbox", 1), ("inbox", 3), ("import", 2)]
    assert [len(newsfs.search(f"drop:{drop['id']}")) for drop in drops] == [1, 3, 2]
