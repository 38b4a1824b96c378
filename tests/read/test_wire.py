"""Revisions, kills, embargoes and packages, from the file to what a search shows."""

import json
from itertools import count

import pytest

from driver import eventually
from wires import newsml1, story

QUAKE = "A strong quake shook Chongqing on Saturday. Rescue teams said 12 people were hurt in the old town."
RATES = "The central bank held its main rate, and its governor told reporters that prices were cooling."
numbers = count()


def g2(key, version=1, body=QUAKE, status="usable", embargo=None, urgency=5):
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" version="{version}"
      guid="urn:newsml:wire.example:20240302:{key}">
    <itemMeta><provider literal="wire.example"/><versionCreated>2024-03-02T08:15:00+08:00</versionCreated>
      {f"<embargoed>{embargo}</embargoed>" if embargo else ""}<pubStatus qcode="stat:{status}"/></itemMeta>
    {f'''<contentMeta><urgency>{urgency}</urgency><headline>{body[:30]}</headline>
      <creditline>Example Wire</creditline></contentMeta>
    <contentSet><inlineData>{body}</inlineData></contentSet>''' if body else ""}</newsItem>"""


def ninjs(key, version=1, body=QUAKE, status="usable", embargo=None, urgency=5):
    item = {"uri": f"urn:newsml:wire.example:20240302:{key}", "version": str(version), "pubstatus": status,
            "versioncreated": "2024-03-02T08:15:00+08:00", "embargoed": embargo, "urgency": urgency}
    if body:
        item.update(headline=body[:30], body_text=body, copyrightholder="Example Wire")
    return json.dumps(item)


def nitf(key, version=1, body=QUAKE, status="usable", embargo=None, urgency=5):
    return f"""<nitf><head><docdata management-status="{status}"><doc-id id-string="{key}"/>
      <date.issue norm="20240302T081{version}00+0800"/><urgency ed-urg="{urgency}"/>
      {f'<date.release norm="{embargo}"/>' if embargo else ""}
      <doc.copyright holder="Example Wire"/></docdata></head>
    <body><body.head><hedline><hl1>{body[:30]}</hl1></hedline></body.head>
    <body.content><p>{body}</p></body.content></body></nitf>"""


def add(newsfs, *messages):
    for message in messages:
        path = newsfs.store.parent / f"message-{next(numbers)}"
        path.write_text(message, encoding="utf-8")
        newsfs.run("add", path)


each_format = pytest.mark.parametrize("wire", [g2, ninjs, nitf])


@each_format
@pytest.mark.parametrize("order", [1, -1])
def test_the_latest_version_is_shown_in_any_order(newsfs, wire, order):
    add(newsfs, *[wire("a", 1), wire("a", 2, RATES)][::order])
    assert len(newsfs.search()) == 1
    assert len(newsfs.search("governor")) == 1


@each_format
@pytest.mark.parametrize("order", [1, -1])
def test_a_bare_kill_withdraws_its_story_alone(newsfs, wire, order):
    add(newsfs, wire("b", body=RATES), *[wire("a", 1), wire("a", 2, "", "canceled")][::order])
    assert [item["title"] for item in newsfs.search()] == [RATES[:30].strip()]


@each_format
def test_an_embargo_hides_until_a_later_version_lifts_it(newsfs, wire):
    add(newsfs, wire("a", embargo="2099-01-01T00:00:00Z"))
    add(newsfs, wire("b", body=RATES, embargo="2024-03-03T00:00:00Z"))
    assert len(newsfs.search()) == 1
    assert newsfs.search("quake") == []
    add(newsfs, wire("a", 2))
    assert len(newsfs.search("quake")) == 1


def test_an_embargo_ends_by_itself(newsfs):
    add(newsfs, g2("a", embargo="2098-01-01T00:00:00Z"))
    assert newsfs.search() == []
    # Stands in for the passing of time.
    newsfs.tamper("UPDATE holds SET until = unixepoch() + 1")
    eventually(newsfs.search)


def test_an_announced_cancel_comes_by_itself(newsfs):
    add(newsfs, newsml1(story(1), [("Canceled", "2098-01-01T00:00:00Z")]))
    assert len(newsfs.search()) == 1
    newsfs.tamper("UPDATE standings SET withdraws_at = unixepoch() + 1")
    eventually(lambda: newsfs.search() == [])


def test_a_withheld_story_is_hidden(newsfs):
    add(newsfs, g2("a"), g2("a", 2, status="withheld"))
    assert newsfs.search() == []


def test_urgency_gives_stars(newsfs):
    add(newsfs, g2("a", urgency=1), g2("b", body=RATES, urgency=8))
    assert [newsfs.search(word)[0]["stars"] for word in ("quake", "governor")] == [5, 1]


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_package_links_parts_from_separate_files(newsfs, place):
    refs = "".join(f'<itemRef residref="urn:newsml:wire.example:20240302:{key}"/>' for key in "ab")
    messages = [g2("a"), g2("b", body=RATES)]
    messages.insert(place, f"""<packageItem guid="urn:newsml:wire.example:20240302:p">
      <contentMeta><headline>Weekend file</headline></contentMeta><groupSet><group>{refs}</group></groupSet>
      </packageItem>""")
    add(newsfs, *messages)
    items = newsfs.search()
    assert len(items) == 3
    assert len({item["connector"] for item in items}) == 1


def test_ninjs_as_json_lines_keeps_its_embargoes(newsfs):
    add(newsfs, ninjs("a", embargo="2099-01-01T00:00:00Z") + "\n" + ninjs("b", body=RATES) + "\n")
    assert [item["source"] for item in newsfs.search()] == ["Example Wire"]
    assert newsfs.search("quake") == []
