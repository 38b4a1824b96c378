"""Copies, revisions and the version that an item shows."""

from stories import FLOOD, bank, chess, flood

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
