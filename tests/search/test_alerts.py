"""Passages in alerts, one message for each event, a minimum of mentions, and briefings."""

import re

import pytest

from figures import story
from stories import chess, flood


def told(ref, mentions=1, **fields):
    """The name stands far below the abstract."""
    row = story(ref, **{"date": "2024-03-02", "abstract": f"About {ref}.", **fields})
    return {**row, "title": f"Report {ref}", "body": row["body"] + " The firm Acme <b> recalled it." * mentions}


@pytest.fixture
def messages(newsfs, tmp_path):
    """Subscribes, and gives a function that delivers and returns the new messages."""
    folder = tmp_path / "messages"
    folder.mkdir()

    def subscribe(*options):
        newsfs.run("subscribe", "add", "desk", "acme", "--command", f"cat > {folder}/$NEWSFS_DELIVERY", *options)

        def deliver():
            newsfs.run("subscribe", "deliver", "--now")
            texts = [path.read_text() for path in folder.iterdir()]
            for path in list(folder.iterdir()):
                path.unlink()
            return texts
        return deliver
    return subscribe


def headlines(text):
    return re.findall(r"^(?:\*|\d+\.) Report (\w+)", text, re.MULTILINE)


@pytest.mark.parametrize("kind", ["abstract", "detail", "briefing", "custom"])
def test_an_alert_shows_the_passage(newsfs, messages, kind):
    deliver = messages("--kind", kind)
    newsfs.add_rows(told("a"))
    (text,) = deliver()
    assert re.search(r"(  > |snippet: )….*The firm Acme <b> recalled it", text)
    assert "firm Acme" in newsfs.json("subscribe", "new", "desk", "--json")[0]["snippet"]


def test_a_passage_does_not_repeat_the_abstract(newsfs, messages):
    deliver = messages("--kind", "abstract")
    newsfs.add_rows(told("a", abstract="Acme recalls it."))
    (text,) = deliver()
    assert "Acme recalls it." in text and ">" not in text


def test_a_template_has_the_passage_and_own_columns(newsfs, messages):
    deliver = messages("--template", "{extra.Page No},{snippet}")
    newsfs.add_rows(told("a", **{"page no": "4, 5"}))
    assert re.fullmatch(r'"4, 5",….*Acme.*\n', deliver()[0])


def test_one_message_for_each_event(newsfs, messages):
    deliver = messages("--per-event")
    newsfs.add_rows(told("a", event="Recall"), told("b", event="Recall"), told("c", event="Strike"))
    assert sorted(sorted(headlines(text)) for text in deliver()) == [["a", "b"], ["c"]]
    newsfs.add_rows(told("d", event="Recall"), told("e", event="Merger"))
    assert [headlines(text) for text in deliver()] == [["e"]]
    assert newsfs.json("subscribe", "list", "--json")[0]["unread"] == 5
    newsfs.run("subscribe", "edit", "desk", "--per-item")
    newsfs.add_rows(told("f", event="Recall"))
    assert [headlines(text) for text in deliver()] == [["f"]]


def test_many_events_at_once_share_a_message(newsfs, messages):
    deliver = messages("--per-event")
    newsfs.add_rows(*(told(f"n{n}", event=f"Matter {n}") for n in range(25)))
    assert [len(headlines(text)) for text in deliver()] == [25]


def test_a_minimum_of_mentions(newsfs, messages):
    deliver = messages("--min-mentions", "3")
    newsfs.add_rows(told("two", 2), told("three", 3))
    assert [headlines(text) for text in deliver()] == [["three"]]
    newsfs.run("subscribe", "edit", "desk", "--min-mentions", "")
    assert newsfs.json("subscribe", "list", "--json")[0]["unread"] == 2
    newsfs.run("subscribe", "edit", "desk", "--min-mentions", "many", status=2)
    assert "words" in newsfs.run("subscribe", "add", "all", "stars:4", "--min-mentions", "2", status=2).stderr


def morning(newsfs):
    newsfs.add_rows(*(told(f"big{n}", event="Recall", source=f"Paper {n}", date=f"2024-03-0{n + 1}") for n in range(4)),
                    told("small", event="Strike", date="2024-03-20"), flood(stars=1), chess())


def test_a_briefing_has_an_entry_for_each_event_by_weight(newsfs, mount):
    morning(newsfs)
    text = newsfs.run("search", "--mode", "briefing", "acme").stdout
    assert [name[:3] for name in headlines(text)] == ["big", "sma"]
    assert re.search(r"2024-03-01 – 2024-03-04 · ★+ · Reports: 4 · Sources: (Paper \d(, |\n)){4}  > .*Acme", text)
    first = newsfs.run("search", "--mode", "briefing", "--limit", "1", "acme").stdout
    assert headlines(first) == headlines(text)[:1] and "Items: 5 · Events: 2 · These are the weightiest 1" in first
    assert headlines((mount / "search/acme/briefing.txt").read_text()) == headlines(text)
    assert "<mark>Acme</mark> &lt;b&gt;" in (mount / "search/acme/briefing.html").read_text()
    assert (mount / "by-date/2024/briefing.html").read_text().count("<article") == 4


def test_a_passing_mention_in_a_great_event_does_not_lead(newsfs):
    newsfs.add_rows(*(story(f"vote{n}", event="Election", source=f"Paper {n}", date="2024-03-02") for n in range(12)),
                    told("aside", event="Election", source="Post"), told("own", 6))
    assert headlines(newsfs.run("search", "--mode", "briefing", "acme").stdout) == ["own", "aside"]


def test_a_briefing_of_all_subscriptions(newsfs, mount):
    newsfs.add_rows(told("old"))
    newsfs.run("subscribe", "add", "firm", "acme")
    newsfs.run("subscribe", "add", "crops", "barley")
    morning(newsfs)
    in_tree = (mount / "subscriptions/briefing.txt").read_text()
    for text in in_tree, newsfs.run("subscribe", "briefing", "--read").stdout:
        assert re.findall(r"Subscriptions: (\w+)", text).count("firm") == 2 and "old" not in headlines(text)
        assert re.search(r"Subscriptions: crops\n  > .*barley", text)
    assert "Items: 0" in newsfs.run("subscribe", "briefing").stdout


def test_http(newsfs, reader):
    made = reader.post("/api/subscriptions", {"name": "firm", "query": "acme", "per_event": True, "min_mentions": 2})
    assert (made.json["per_event"], made.json["min_mentions"]) == (True, 2)
    newsfs.add_rows(told("one"), told("two", 2))
    text = reader.get("/api/digests/briefing.txt", view="unread").text
    assert headlines(text) == ["two"] and "Subscriptions: firm" in text
    assert reader.get("/api/digests/briefing.html", q="acme").text.count("<blockquote>") == 2
    assert "Acme" in reader.get("/api/subscriptions/firm/feed.xml").text.split("</summary>")[0].split("<summary")[1]
