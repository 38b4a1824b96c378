"""Copies, revisions and the version that an item shows."""

import json

import pytest

from driver import Newsfs
from drops import write
from publisher import publishing
from stories import FLOOD, bank, chess, flood
from wires import Message, answers, feed, ninjs, package, row, save, story, text, words

CORRECTED = FLOOD.replace("12 people", "13 people")


def body(newsfs, item):
    return newsfs.run("show", item["id"]).stdout


def test_the_same_bytes_and_ref_change_nothing(newsfs):
    before = newsfs.add_rows(flood(), bank())
    assert newsfs.add_rows(flood(), bank()) == before


def test_a_later_version_from_the_same_source_replaces_the_text(newsfs):
    first = newsfs.add_rows(flood(source="Wire"))["flood"]
    second = newsfs.add_rows(flood(source="Wire", body=CORRECTED, date="2024-03-05"))["flood"]
    assert (second["id"], second["date"]) == (first["id"], "2024-03-02")
    assert second["copies"] == [{"ref": "flood", "source": "Wire", "date": "2024-03-02"}]
    assert "13 people" in body(newsfs, second)


def test_an_earlier_version_that_arrives_late_is_only_a_copy(newsfs):
    newsfs.add_rows(flood(source="Wire", body=CORRECTED, date="2024-03-05"))
    item = newsfs.add_rows(flood(source="Wire"))["flood"]
    assert item["date"] == "2024-03-02"
    assert "13 people" in body(newsfs, item)


def test_a_reprint_never_replaces_the_text_and_both_sources_list_it(newsfs):
    newsfs.add_rows(flood(source="Wire"))
    items = newsfs.add_rows(flood(id="7", source="Post", body=CORRECTED, date="2024-03-05"))
    assert list(items) == ["flood"]
    assert "12 people" in body(newsfs, items["flood"])
    assert newsfs.search("source:Post") == newsfs.search("source:Wire") == [items["flood"]]


def test_the_full_text_replaces_a_trimmed_story_and_not_the_reverse(newsfs):
    trimmed = FLOOD[:FLOOD.index(" Engineers")]
    newsfs.add_rows(flood(id="short", body=trimmed, source="Post"), flood(id="full", source="Wire"))
    items = newsfs.add_rows(flood(id="shorter", body=trimmed, source="Wire", date="2024-03-03"))
    assert list(items) == ["full"]
    assert [copy["ref"] for copy in items["full"]["copies"]] == ["short", "shorter"]


def test_two_exports_that_number_their_rows_alike_stay_apart(newsfs):
    newsfs.add_rows(flood(id="1"))
    newsfs.add_rows(chess(id="1"), bank(id="1", source="Daily"))
    assert len(newsfs.search()) == 3


def test_unmerge_makes_copies_items_and_they_stay_so(newsfs):
    rows = flood(source="Wire"), flood(id="7", source="Post", title="Deluge")
    item = newsfs.add_rows(*rows)["flood"]
    made = newsfs.run("unmerge", item["id"]).stdout.split()
    items = newsfs.add_rows(*rows)
    assert [items["7"]["id"]] == made
    assert items["flood"]["copies"] == [] and items["flood"]["connector"] == items["7"]["connector"]
    assert [hit["ref"] for hit in newsfs.search("deluge")] == ["7"]
    assert [hit["ref"] for hit in newsfs.search("source:Wire")] == ["flood"]


def test_stars_follow_coverage_until_a_value_is_stated(newsfs):
    assert newsfs.add_rows(flood(source="A"))["flood"]["stars"] == 1
    item = newsfs.add_rows(*(flood(id=name, source=name) for name in "BCDE"))["flood"]
    assert (item["stars"], item["stars_reason"]) == (3, "coverage: 5 sources, 1 item, 1 medium")
    assert newsfs.search("stars:3") == [item] and newsfs.search("stars:1") == []
    assert newsfs.add_rows(flood(id="F", source="F", stars=2))["flood"]["stars"] == 2


def test_a_stated_event_joins_unlike_stories_and_parts_like_ones(newsfs):
    sequel = "The Arden valley levee flood eased as rescue crews reached the last farms by the river."
    items = newsfs.add_rows(flood(event="Spring"), chess(event="spring"), flood(id="next", body=sequel, event="Other"))
    assert items["flood"]["connector"] == items["chess"]["connector"] != items["next"]["connector"]
    assert (items["chess"]["event"], items["next"]["event"]) == ("Spring", "Other")


def test_a_stated_event_may_be_one_that_a_headline_named(newsfs):
    first = newsfs.add_rows(flood())["flood"]
    items = newsfs.add_rows(chess(event=first["event"].upper()))
    assert items["chess"]["connector"] == first["connector"]


def test_spellings_of_one_source_or_person_meet(newsfs):
    newsfs.add_rows(flood(source="Daily Post", people=["Renée Okoro"]),
                    chess(source="DAILY POST", people=["Renee Okoro"]))
    assert len(newsfs.search('source:"daily post"')) == 2
    assert {item["people"][0] for item in newsfs.search()} == {"Renée Okoro"}


def test_a_kill_counts_though_the_story_lies_under_a_reprint_with_a_higher_version(newsfs):
    def wire(agency, version, **more):
        return {"uri": f"urn:newsml:{agency}.example:1", "version": version, "headline": "Minister resigns",
                "versioncreated": "2024-03-02T08:15:00Z", "body_text": FLOOD, **more}

    newsfs.add_rows(wire("post", 7), wire("agency", 1))
    assert [len(item["copies"]) for item in newsfs.search()] == [1]
    assert newsfs.add_rows(wire("agency", 2, pubstatus="canceled")) == {}


def add(newsfs, *messages):
    newsfs.run("add", *save(newsfs.store.parent / "in", messages))
    return newsfs.search()


def undecided(newsfs):
    return [(held["ref"], held["reason"]) for held in newsfs.json("status", "--json")[0]["undecided"]]


def test_status_names_what_is_hidden_for_want_of_an_order_or_a_time(newsfs):
    one, other = story(1, numbered=False), story(2)
    assert add(newsfs, ninjs(one), ninjs(one.but(status="canceled"), versioncreated=None),
               ninjs(other, embargoed="after the speech"), ninjs(story(3, status="withheld"))) == []
    assert undecided(newsfs) == [(one.uri, "hidden because its versions do not tell which is the later"),
                                 (other.uri, "hidden because its embargo has no end that can be read")]
    assert len(add(newsfs, ninjs(story(2, 2)))) == 1
    assert [ref for ref, _ in undecided(newsfs)] == [one.uri]


@pytest.mark.parametrize("order", [1, -1])
def test_a_part_is_free_once_it_has_come_outside_an_embargoed_package(newsfs, order):
    one = story(1)
    add(newsfs, *[package(one, ninjs(one), pubstatus="withheld"), package(one, ninjs(one), version="15")][::order])
    assert answers(newsfs)[words(1, 1)] == [(one.title, "desk.example", one.time)]


def test_a_substitute_under_a_new_id_replaces_a_killed_story(newsfs):
    substitute = story(1, 3, toll=4).but(key=2)
    assert add(newsfs, ninjs(story(1)), ninjs(Message(1, 2, status="canceled"))) == []
    assert [item["title"] for item in add(newsfs, ninjs(substitute))] == [substitute.title]


def test_a_story_that_joins_its_kill_hides_the_reprint_that_had_an_id(newsfs):
    reprint, = add(newsfs, ninjs(Message(1, 2, status="canceled")), row(story(1, 2, agency="crier")))
    assert add(newsfs, ninjs(story(1))) == []
    assert [item["id"] for item in add(newsfs, ninjs(story(1, 3, toll=4)))] == [reprint["id"]]
    newsfs.run("check")


def test_a_reprint_that_is_rewritten_becomes_an_item(newsfs):
    reprint = story(1, 2, agency="crier")
    first, = add(newsfs, row(story(1)), row(reprint))
    items = add(newsfs, row(reprint.but(version=3, title="Another story", body=text("another"))))
    assert {(item["id"] == first["id"], item["source"], len(item["copies"])) for item in items} == \
        {(True, "wire", 0), (False, "crier", 1)}


def test_a_polled_entry_may_go_back_to_an_earlier_text(newsfs):
    with publishing() as site:
        newsfs.run("feed", "add", site.url("/feed"))
        for toll in 3, 14, 3, 3, 14:
            site.put("/feed", feed(story(1, toll=toll)))
            newsfs.run("feed", "poll")
            assert [item["title"] for item in newsfs.search()] == [story(1, toll=toll).title]
    newsfs.run("reindex")
    assert [(item["title"][-2:], len(item["copies"])) for item in newsfs.search()] == [("14", 1)]


@pytest.mark.parametrize("copy", [[], ["1.json"]])
def test_unmerge_leaves_the_id_corrections_and_bookmarks_with_the_first_story(newsfs, tmp_path, copy):
    def drop(name, day, ending):
        fields = {"title": "Levee breaks", "body": f"{FLOOD} {ending}", "source": "Wire", "date": day}
        newsfs.run("add", write(tmp_path / name, json.dumps(fields)))
        return newsfs.search()

    first, = drop("1.json", "2024-03-02", "The north bank is dry.")
    newsfs.run("edit", first["id"], "byline=Ann Lee")
    newsfs.run("favourite", "add", first["id"])
    assert [item["ref"] for item in drop("2.json", "2024-03-03", "The south bank is wet.")] == ["2.json"]
    made, = newsfs.run("unmerge", first["id"], *copy).stdout.split()
    assert {(item["id"], item["ref"], item["byline"]) for item in newsfs.search()} == \
        {(first["id"], "1.json", "Ann Lee"), (made, "2.json", None)}
    assert first["id"] in newsfs.run("favourite", "list").stdout
    newsfs.run("check")


def test_unmerge_keeps_revisions_in_their_line(newsfs):
    versions = [story(1), story(1, 4, toll=14), *(story(1, hour, agency="crier") for hour in (2, 3))]
    item, = add(newsfs, *map(row, versions), row(story(1, 2, agency="post")))
    assert "no copy" in newsfs.run("unmerge", item["id"], "herald", status=1).stderr
    newsfs.run("unmerge", item["id"], "crier")
    assert {each["source"]: len(each["copies"]) for each in newsfs.search()} == {"wire": 2, "crier": 1}
    newsfs.run("unmerge", item["id"])
    assert {each["source"]: len(each["copies"]) for each in newsfs.search()} == {"wire": 1, "crier": 1, "post": 0}
    assert newsfs.show(item["id"])["title"] == versions[1].title
    assert "revisions" in newsfs.run("unmerge", item["id"], status=1).stderr
    assert len(add(newsfs, row(story(1, 5, toll=15)))) == 3


def test_the_api_unmerges_the_copies_that_it_is_given(newsfs, admin):
    item, = add(newsfs, *(row(story(1, hour, agency=name)) for hour, name in enumerate(["wire", "crier", "post"])))
    number = admin.get(f"/api/stories/{item['id']}").json["versions"][2]["number"]
    made, = admin.post(f"/api/stories/{item['id']}/unmerge", {"copies": [str(number)]}).json["ids"]
    assert (newsfs.show(made)["source"], len(newsfs.show(item["id"])["copies"])) == ("post", 1)


@pytest.mark.parametrize("last", [
    {"source": "Late Paper"}, {"source": "Paper 3"}, {"source": "Paper 0", "body": CORRECTED}, {"stars": 5},
    {"source": "Early Paper", "date": "2024-03-01"}, {"source": "Paper 7", "date": "2024-03-01"},
])
def test_one_more_of_many_copies_counts_as_if_all_had_come_together(newsfs, tmp_path, last):
    rows = [flood(id=f"copy{number}", source=f"Paper {number}") for number in range(20)]
    rows.append(flood(**{"id": "last", "source": "Last Paper", **last}))
    newsfs.add_rows(*rows[:-1])
    outcomes = [[(item["ref"], item["date"], item["stars"], len(item["copies"])) for item in items.values()]
                for items in (newsfs.add_rows(rows[-1]), Newsfs(tmp_path / "together").add_rows(*rows))]
    assert outcomes[0] == outcomes[1] and outcomes[0][0][-1] == 20
    assert len(newsfs.search(f'source:"{rows[-1]["source"]}"')) == 1
    newsfs.run("check")


@pytest.mark.parametrize("date", ["2024-02-01", "2024-03-01", "2024-03-10", "2024-03-20", "2024-04-01", ""])
def test_one_more_of_many_revisions_reads_few_and_counts_as_if_all_had_come_together(newsfs, tmp_path, date):
    rows = [flood(source="Wire", title=f"Flood, day {day}", date=f"2024-03-{day:02}") for day in range(1, 21)]
    rows.append(flood(source="Wire", title="Flood, once more", date=date))
    newsfs.add_rows(*rows[:-1])
    # To read this version would fail the filing.
    newsfs.tamper("UPDATE records SET record = x'00' WHERE version = 10")
    outcomes = [[(item["title"], item["date"], len(item["copies"])) for item in items.values()]
                for items in (newsfs.add_rows(rows[-1]), Newsfs(tmp_path / "together").add_rows(*rows))]
    assert outcomes[0] == outcomes[1] and outcomes[0][0][-1] == 20


def test_an_item_with_many_copies_shows_the_last_revision_and_heeds_a_kill(newsfs):
    reprints = [row(story(1, 2, agency=f"paper{number}")) for number in range(40)]
    item, = add(newsfs, *reprints)
    newsfs.run("edit", item["id"], "byline=Ann Lee")
    item, = add(newsfs, ninjs(story(1, 3, toll=14)), ninjs(story(1)))
    assert (item["title"][-2:], item["source"], item["byline"]) == ("14", "wire.example", "Ann Lee")
    assert add(newsfs, ninjs(Message(1, 4, status="canceled"))) == []
    newsfs.run("check")
