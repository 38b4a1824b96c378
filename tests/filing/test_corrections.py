"""edit, event, rm, restore and the trash."""

import pytest

from stories import FLOOD, bank, chess, flood


def test_corrections_refile_the_item_and_can_be_taken_back(newsfs):
    item = newsfs.add_rows(flood())["flood"]
    newsfs.run("edit", item["id"], "title=Dike gives way", "date=2023年5月6日", "people=普京; Li Wei", "places=重庆",
               "stars=5", "category=体育", "source=Gazette")
    edited = newsfs.show(item["id"])
    assert (edited["title"], edited["date"], edited["date_from"]) == ("Dike gives way", "2023-05-06", "user")
    assert (edited["people"], edited["places"]) == (["Vladimir Putin", "Li Wei"], [["China", "Chongqing"]])
    assert newsfs.search("title:dike date:2023 person:Putin place:China stars:5 category:sports source:Gazette")
    assert not newsfs.search("title:breaks") and not newsfs.search("date:2024")

    newsfs.run("edit", item["id"], "title=", "date=", "people=", "places=", "stars=", "category=", "source=")
    assert newsfs.show(item["id"]) == item
    assert not newsfs.search("dike")


def test_names_are_added_to_a_list_and_taken_from_it(newsfs):
    stated = {"source": "Wire", "people": ["Ada Quill", "Vladimir Putin"], "places": ["China/Chongqing", "France"]}
    item = newsfs.add_rows(flood(**stated))["flood"]
    newsfs.run("edit", item["id"], "people-=普京", "people+=Li Wei; Quill, Bo", "places-=China")
    edited = newsfs.show(item["id"])
    assert set(edited["people"]) == set(item["people"]) - {"Vladimir Putin"} | {"Li Wei", "Quill, Bo"}
    assert ["France"] in edited["places"] and not newsfs.search("place:China") and not newsfs.search("person:Putin")

    # The rest of the list still follows a revision.
    stated["people"].append("Omar Reed")
    revised = newsfs.add_rows(flood(body=FLOOD + " Looting was reported.", **stated))["flood"]
    assert set(revised["people"]) == {*edited["people"], "Omar Reed"}

    newsfs.run("edit", item["id"], "people+=Vladimir Putin", "people-=li wei")
    assert newsfs.search("person:Putin") and not newsfs.search('person:"Li Wei"')
    newsfs.run("edit", item["id"], "people=", "places=")
    assert set(newsfs.show(item["id"])["people"]) == {*item["people"], "Omar Reed"}
    assert newsfs.search("place:China")


def test_a_corrected_body_gets_its_own_abstract(newsfs):
    item = newsfs.add_rows(flood())["flood"]
    newsfs.run("edit", item["id"], "body=" + FLOOD.replace("4,200", "5,300"))
    assert "5,300" in newsfs.show(item["id"])["abstract"]


def test_corrections_outlive_a_revision(newsfs):
    item = newsfs.add_rows(flood(source="Wire"))["flood"]
    newsfs.run("edit", item["id"], "title=Dike gives way", "date=undated", "stars=4")
    revised = newsfs.add_rows(flood(source="Wire", body=FLOOD + " Looting was reported.", date="2024-03-05"))["flood"]
    assert (revised["title"], revised["date"], revised["stars"]) == ("Dike gives way", None, 4)
    assert newsfs.search("looting dike") == [revised]


@pytest.mark.parametrize("wrong, named", [("stars=9", "9"), ("date=03/04/2024", "03/04/2024"), ("colour=red", "colour"),
                                          ("title", "KEY=VALUE"), ("title-=x", "no list"), ("stars+=1", "no list"),
                                          ("people*=Li Wei", "people*"), ("people--=Li Wei", "people-"),
                                          ("people=-Li Wei", "-="), ("people+=", "needs a name")])
def test_a_wrong_correction_is_named_and_changes_nothing(newsfs, wrong, named):
    item = newsfs.add_rows(flood())["flood"]
    assert named in newsfs.run("edit", item["id"], "title=Other", wrong, status=2).stderr
    assert newsfs.search("breaks") == [item]


def test_events_merge_split_and_are_renamed(newsfs):
    items = newsfs.add_rows(flood(), chess(), bank())
    first, second = items["flood"]["connector"], items["chess"]["connector"]
    newsfs.run("event", "merge", first, items["chess"]["id"])
    newsfs.run("event", "rename", second, "Spring news")
    assert {hit["ref"] for hit in newsfs.search(f"connector:{second}")} == {"flood", "chess"}
    assert newsfs.show(items["chess"]["id"])["event"] == "Spring news"

    newsfs.run("edit", items["bank"]["id"], "event=spring NEWS")
    assert len(newsfs.search(f"connector:{items['bank']['connector']}")) == 3

    made = newsfs.run("event", "split", items["chess"]["id"]).stdout.strip()
    assert made not in (first, second)
    assert [hit["event"] for hit in newsfs.search(f"connector:{made}")] == ["Schoolgirl takes chess title"]


def test_a_trashed_item_is_hidden_until_restored_or_dropped_again(newsfs):
    item = newsfs.add_rows(flood(), chess())["flood"]
    newsfs.run("rm", item["id"], "zzzzzzz", status=1)
    assert not newsfs.search("levee")
    newsfs.run("show", item["id"], status=1)
    newsfs.run("edit", item["id"], "stars=2", status=1)
    assert [held["id"] for held in newsfs.json("trash", "list", "--json")] == [item["id"]]

    newsfs.run("restore", item["id"])
    assert newsfs.search("levee") == [item]
    newsfs.run("rm", item["path"])
    assert newsfs.add_rows(flood())["flood"] == item


def test_a_hidden_item_no_longer_names_its_event(newsfs):
    items = newsfs.add_rows(flood(), chess())
    newsfs.run("event", "merge", items["flood"]["id"], items["chess"]["id"])
    newsfs.run("rm", items["flood"]["id"])
    assert newsfs.show(items["chess"]["id"])["event"] == "Schoolgirl takes chess title"


def test_emptying_the_trash_removes_the_text_and_the_files(newsfs, tmp_path):
    large = tmp_path / "large.txt"
    large.write_text("Zanzibarian secrets\n\n" + "Mr Quentin Xylander spoke at length. " * 10000)
    newsfs.run("add", large)
    item = newsfs.add_rows(chess())["large.txt"]
    assert [path for path in (newsfs.store / "blobs").rglob("*") if path.is_file()]

    newsfs.run("rm", item["id"])
    newsfs.run("trash", "empty")
    newsfs.run("restore", item["id"], status=1)
    assert not [path for path in (newsfs.store / "blobs").rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in newsfs.store.rglob("*") if path.is_file()).lower()
    assert b"schoolgirl" in stored and b"zanzibarian" not in stored and b"xylander" not in stored

    newsfs.run("add", large)
    assert newsfs.search("zanzibarian")[0]["id"] != item["id"]
