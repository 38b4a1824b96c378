"""Running stories: how events are chained, shown and corrected."""

import itertools
import os
import re

import pytest

TRIAL = [
    ("2023-02-06", "Captain Vesk arrested over Orrin ferry sinking",
     "Police arrested Captain Ilya Vesk on suspicion of manslaughter after the Orrin ferry sank, its bow door open. "
     "Prosecutors say Vesk ignored an alarm, and that nine passengers drowned."),
    ("2023-06-12", "Orrin ferry trial opens with Vesk in the dock",
     "The manslaughter trial of Captain Ilya Vesk began. Prosecutors told the jury that the Orrin ferry sailed with "
     "its bow door open and an alarm ringing, and that nine passengers drowned."),
    ("2023-07-24", "Orrin ferry trial hears from the engineer",
     "An engineer testified at the manslaughter trial that he warned Captain Vesk about the bow door of the Orrin "
     "ferry. The jury heard a recording of the alarm, and prosecutors rested."),
    ("2023-09-18", "Orrin ferry trial ends as jury convicts Vesk",
     "A jury found Captain Ilya Vesk guilty of manslaughter. Families of the passengers who drowned on the Orrin "
     "ferry wept, and prosecutors asked for a long sentence over the open bow door."),
]
TRIAL_ZH = [
    ("2023-02-06", "青川沉船案：船长罗振邦被逮捕", "警方以涉嫌重大责任事故罪逮捕了船长罗振邦。检方称，青川渡轮超载出航，罗振邦无视警报，导致九名乘客遇难。"),
    ("2023-06-12", "青川沉船案开庭 罗振邦当庭认罪", "被告人罗振邦在法院受审。检方指控，身为船长的罗振邦无视警报，青川渡轮超载出航，九名乘客遇难。"),
    ("2023-07-24", "青川沉船案再次开庭 轮机长作证", "轮机长出庭作证，称曾提醒船长罗振邦青川渡轮已经超载。检方播放了警报录音，遇难乘客家属旁听庭审。"),
    ("2023-09-18", "青川沉船案一审宣判 罗振邦获刑七年", "法院判处被告人罗振邦有期徒刑七年。判决认定，船长罗振邦在青川渡轮超载时无视警报，致九名乘客遇难。"),
]
TAKEOVER = [
    ("2023-03-01", "Tultex launches takeover of Pantasote",
     "Tultex offered cash for every share of Pantasote, whose board called the takeover hostile. Shareholders have "
     "a month to tender, and the merger would need antitrust approval."),
    ("2023-05-02", "Pantasote board accepts higher Tultex takeover offer",
     "The board of Pantasote urged shareholders to tender after Tultex raised its cash offer for each share. The "
     "merger, no longer hostile, awaits antitrust approval."),
]


def rows(prefix, reports):
    return [
        {"id": f"{prefix}{at}", "date": date, "title": title, "body": body}
        for at, (date, title, body) in enumerate(reports)
    ]


def stories(newsfs):
    """The refs in each story, by its id."""
    found = {}
    for item in newsfs.search():
        found.setdefault(item["story"], set()).add(item["ref"])
    return found


@pytest.fixture
def items(newsfs):
    return newsfs.add_rows(*rows("t", TRIAL), *rows("m", TAKEOVER))


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0), (2, 0, 3, 1)], ids=str)
@pytest.mark.parametrize("reports, name", [(TRIAL, "Orrin ferry trial"), (TRIAL_ZH, "青川沉船案")], ids=["en", "zh"])
def test_the_events_of_a_trial_are_one_story(newsfs, reports, name, order):
    found = newsfs.add_rows(*(rows("t", reports)[at] for at in order), *rows("m", TAKEOVER))
    assert len({item["connector"] for item in found.values()}) == 6
    assert sorted(map(sorted, stories(newsfs).values())) == [["m0", "m1"], ["t0", "t1", "t2", "t3"]]
    assert found["t0"]["story_name"] == name
    assert re.fullmatch("[0-9a-f]{8}", found["t0"]["story"])


@pytest.mark.parametrize(
    "title, body",
    [
        ("Economy grows as inflation eases", "Wages rose {} percent while inflation, hiring and rents slowed."),
        ("Tultex sales rise", "Tultex said that sales of its sweatshirts and socks rose {} percent in the quarter."),
        ("Man jailed for murder", "A jury convicted a man of murder after a trial of {} days, prosecutors said."),
    ],
    ids=["no names", "no matter", "no names in a matter"],
)
def test_a_standing_subject_is_no_story(newsfs, title, body):
    newsfs.add_rows(*rows("s", [(f"2023-0{month}-01", title, body.format(month)) for month in range(1, 7)]))
    assert stories(newsfs) == {None: {f"s{at}" for at in range(6)}}


def test_a_like_trial_of_someone_else_is_another_story(newsfs):
    def elsewhere(text):
        return text.replace("Ilya Vesk", "Vesk").replace("Vesk", "Drummond").replace("Orrin", "Westmere")

    other = [(date.replace("2023", "2024"), elsewhere(title), elsewhere(body)) for date, title, body in TRIAL]
    newsfs.add_rows(*rows("t", TRIAL), *rows("w", other))
    assert sorted(map(sorted, stories(newsfs).values())) == [["t0", "t1", "t2", "t3"], ["w0", "w1", "w2", "w3"]]


def test_a_story_is_found_by_its_name_or_id(newsfs, items):
    story = items["t0"]["story"]
    for query in ("story:ferry", '专题:"ferry trial"', f"story:{story}", f"story:Anything_{story}"):
        assert {item["ref"] for item in newsfs.search(query)} == {"t0", "t1", "t2", "t3"}, query
    assert newsfs.search("story:harvest") == []
    assert f"Orrin ferry trial [{story}],4" in newsfs.run("report", "--by", "story", "--csv").stdout


def test_the_timeline_fits_a_page(newsfs, items):
    page = newsfs.run("story", "show", items["t2"]["id"]).stdout
    extent = f"2023-02-06 – 2023-09-18 · Events: 4 · Items: 4 · {items['t0']['story']}"
    assert page.splitlines()[:2] == ["Orrin ferry trial", extent]
    assert re.findall(r"^(2023-\S+)  (.+?) · ", page, re.M) == [report[:2] for report in TRIAL]

    more = [(f"{year}-01-01", f"Notice {year}", f"Item {year}.") for year in range(1990, 2020)]
    added = newsfs.add_rows(*rows("n", more))
    newsfs.run("story", "merge", items["t0"]["story"], *(added[f"n{at}"]["id"] for at in range(30)))
    page = newsfs.run("story", "show", items["t0"]["story"]).stdout
    assert len(page.splitlines()) <= 55
    assert "Notice 1990" in page and TRIAL[-1][1] in page and page.endswith("Left out: 18\n")


def test_corrections_last_and_old_ids_resolve(newsfs, items):
    trial, takeover = items["t0"]["story"], items["m0"]["story"]
    assert newsfs.run("story", "merge", trial, takeover).stdout.strip() == trial
    assert len(newsfs.search(f"story:{takeover}")) == 6

    split = newsfs.run("story", "split", items["t0"]["connector"], items["t1"]["id"]).stdout.strip()
    newsfs.run("story", "rename", split, "The arrest")
    newsfs.add_rows(*rows("later", [("2023-12-01", "Vesk appeals over Orrin ferry trial", TRIAL[1][2] + TRIAL[3][2])]))
    newsfs.run("reindex")
    found = stories(newsfs)
    assert {story: refs - {"later0"} for story, refs in found.items()} == {
        split: {"t0", "t1"}, trial: {"t2", "t3", "m0", "m1"}
    }
    assert newsfs.show(items["t0"]["id"])["story_name"] == "The arrest"
    newsfs.run("story", "rename", split, "")
    assert "Orrin ferry" in newsfs.show(items["t0"]["id"])["story_name"]
    assert "no story" in newsfs.run("story", "merge", trial, "0123abcd", status=1).stderr
    newsfs.run("check")


def test_merged_events_take_their_stories_along(newsfs, items):
    newsfs.run("event", "merge", items["t0"]["id"], items["m0"]["id"])
    assert list(stories(newsfs)) == [items["t0"]["story"]]
    assert len(newsfs.search(f"story:{items['m0']['story']}")) == 6


def test_hidden_items_leave_no_trace(newsfs, items):
    story = items["m0"]["story"]
    assert items["m0"]["story_name"] == TAKEOVER[0][1]
    newsfs.run("rm", items["m0"]["id"])
    assert newsfs.show(items["m1"]["id"])["story"] is None
    assert "launches" not in newsfs.run("story", "show", story).stdout
    newsfs.run("restore", items["m0"]["id"])
    assert stories(newsfs)[story] == {"m0", "m1"}
    newsfs.run("rm", items["m0"]["id"], items["m1"]["id"])
    newsfs.run("trash", "empty")
    newsfs.run("story", "show", story, status=1)
    assert not any(b"Pantasote" in path.read_bytes() for path in newsfs.store.rglob("*") if path.is_file())


def test_the_tree_shows_a_story_in_time_order(newsfs, items, tmp_path):
    story = items["t0"]["story"]
    with newsfs.mounted(tmp_path / "tree") as tree:
        folder = tree / "by-story" / f"Orrin ferry trial_{story}"
        assert len(os.listdir(tree / "by-story")) == 2 and folder.name in os.listdir(tree / "by-story")
        *events, timeline = sorted(os.listdir(folder))
        assert events == [f"{date}_{title}_{items[f't{at}']['connector']}" for at, (date, title, _) in enumerate(TRIAL)]
        assert (folder / timeline).read_text() == newsfs.run("story", "show", story).stdout
        assert len(list(itertools.chain(*((folder / event).iterdir() for event in events)))) == 4
        assert TRIAL[3][1] in (folder / "digest.txt").read_text()
        assert sorted(os.listdir(tree / "by-date/2023/06/by-story" / folder.name)) == [events[1], timeline]

        newsfs.run("story", "merge", items["m0"]["story"], story)
        assert len(os.listdir(tree / "by-story" / f"Once called so_{story}")) == 7


def test_reindex_chains_what_filing_could_not(newsfs):
    undated = [{**row, "date": None} for row in rows("t", TRIAL[:2])]
    items = newsfs.add_rows(*({**row, "event": row["id"]} for row in undated))
    for ref, report in zip(("t0", "t1"), TRIAL):
        newsfs.run("edit", items[ref]["id"], f"date={report[0]}")
    assert stories(newsfs) == {None: {"t0", "t1"}}
    newsfs.run("reindex")
    (story,) = stories(newsfs)
    assert story is not None
    assert {item["connector"] for item in newsfs.search()} == {item["connector"] for item in items.values()}
    newsfs.run("reindex")
    assert list(stories(newsfs)) == [story]


def test_like_crimes_in_one_country_are_no_story(newsfs):
    body = "Police in {0} arrested a suspect after a shooting left {1} victims in hospital in America."
    towns = ["Orrin", "Westmere", "Harlow", "Tarvin", "Quenby", "Dunmoor"]
    reports = [
        (f"2023-0{at}-01", f"America: shooting in {town}", body.format(town, at)) for at, town in enumerate(towns, 2)
    ]
    newsfs.add_rows(*rows("s", reports))
    assert list(stories(newsfs)) == [None]
