"""The query language and the list mode, through the command."""

import datetime
import os
import pty
import subprocess

import pytest

from driver import Newsfs

ROWS = [
    dict(
        id="quake",
        title="台湾有感",
        body="台湾有感，北京市发生地震iPhone预警",
        date="2024-03-02",
        source="新华社",
        places=["China/Beijing"],
        people=["李伟明"],
        stars=5,
        category="society",
    ),
    dict(id="apart", title="两地消息", body="在北京举行的会议上，南京市代表发言。", date="2024-01-15", stars=1),
    dict(
        id="flood",
        title="River floods Łódź",
        body="Heavy rain flooded the cities. The café ran out of bread.",
        abstract="Water stands in the streets.",
        date="2023-12-31",
        source="Example Daily News",
        stars=2,
        people=["Barack Obama"],
        places=["China/Chongqing"],
        event="Winter deluge",
    ),
    dict(
        id="rates",
        title="Bank holds rates",
        body="The U.S. economy grew 3.5 percent, heavy with debt despite rain.",
        abstract="The bank waits.",
        date="2024-03-20",
        source="Example Post",
        stars=4,
        category="finance",
    ),
    dict(
        id="tennis",
        title="Final postponed",
        body="Internationalisation of tennis brings COVID-19 rules to a bank.",
        category="sports/tennis",
        stars=3,
    ),
]
ALL = "quake apart flood rates tennis"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    newsfs = Newsfs(tmp_path_factory.mktemp("search") / "store")
    newsfs.add_rows(*ROWS)
    return newsfs


def refs(newsfs, *args):
    return [item["ref"] for item in newsfs.json("search", "--json", *args)]


QUERIES = {
    "北京": "quake apart",
    "地震": "quake",
    "震": "quake",
    "臺灣": "quake",
    "iPhone": "quake",
    "北京市": "quake",
    "北京市發生地震": "quake",
    "地震iphone": "quake",
    "感北": "",
    "北京，地震": "quake",
    "ＬＯＤＺ": "flood",
    "cafe": "flood",
    "flooding city": "flood",
    "running": "flood",
    "floo": "",
    "heavy rain": "flood rates",
    '"heavy rain"': "flood",
    "“heavy rains”": "flood",
    '"rain heavy"': "",
    'rain -"heavy rain"': "rates",
    "-rain": "quake apart tennis",
    "rain NOT debt": "flood",
    "tennis OR bread": "tennis flood",
    "rain debt OR tennis": "rates",
    "(rain debt) OR tennis": "rates tennis",
    "-(rain OR 北京)": "tennis",
    "rain AND bread": "flood",
    "econ*": "rates",
    "internationalis*": "tennis",
    "internationally*": "",
    '"heavy ra*"': "flood",
    "U.S.": "rates",
    "3.5": "rates",
    "covid-19": "tennis",
    "bank's": "rates tennis",
    "(rain": "flood rates",
    "rain)": "flood rates",
    '"rain': "flood rates",
    "rain?!": "flood rates",
    "rain - bread": "flood",
    "rain OR": "flood rates",
    "bread: rain": "flood",
    "???": "",
    "*": ALL,
    "": ALL,
    "date:2024": "quake apart rates",
    "date:2024-03": "quake rates",
    "date:2024-03-02": "quake",
    "date:2023-12..2024-01": "flood apart",
    "date:2024-03-03..": "rates",
    "date:..2023": "flood",
    "date:>2024-01": "quake rates",
    "date:undated": "tennis",
    "date: 2023": "flood",
    "时间：2024年3月": "quake rates",
    "place:China": "quake apart flood",
    "地点：重庆": "flood",
    "地點:中國/重慶": "flood",
    "place:Atlantis": "",
    'person:"Barack Obama"': "flood",
    "person:obama": "flood",
    "人物:李伟明": "quake",
    "人物:李伟": "",
    "event:deluge": "flood",
    '事件:"bank holds"': "rates",
    "event-date:2023": "flood",
    "type:text": ALL,
    "类型：图片": "",
    "type:image,text": ALL,
    "stars:4": "rates",
    "stars:4..": "quake rates",
    "标签:2..3": "flood tennis",
    "-stars:..4": "quake",
    "abstract:streets": "flood",
    "摘要:bank waits": "rates",
    "abstract:river": "",
    "streets": "flood",
    "title:bank": "rates",
    "title:(river OR final)": "flood tennis",
    "标题：台湾": "quake",
    "source:example": "flood rates",
    'source:"example post"': "rates",
    "source:新华": "quake",
    "category:sports": "tennis",
    "category:sports/tennis": "tennis",
    "lang:zh": "quake apart",
    "LANG:en rain": "flood rates",
}


@pytest.mark.parametrize("query", QUERIES)
def test_query(archive, query):
    assert sorted(refs(archive, query)) == sorted(QUERIES[query].split())


def test_connector(archive):
    (item,) = archive.search("tennis")
    for key in "connector:", "连接符：", "event:", "event:Any-name_":
        assert refs(archive, key + item["connector"]) == ["tennis"]


@pytest.mark.parametrize(
    "query",
    [
        "date:2024-13",
        "date:2023-02-30",
        "date:2024..2023",
        "stars:6",
        "stars:many",
        "type:film",
        "connector:xyz",
    ]
    + ["时间:某天", "lang:klingon", "event-date:soon"],
)
def test_wrong_value_is_named(archive, query):
    key, value = query.split(":")
    message = archive.run("search", "rain", query, status=2).stderr
    assert key in message and value in message


@pytest.mark.parametrize("option", ["--mode=table", "--sort=size", "--limit=-1", "--limit=few"])
def test_wrong_option_is_named(archive, option):
    assert option.split("=")[1] in archive.run("search", option, status=2).stderr


def test_sorting_by_date(archive):
    assert refs(archive, "--sort", "date") == ["rates", "quake", "apart", "flood", "tennis"]
    assert refs(archive, "--sort", "oldest") == ["flood", "apart", "quake", "rates", "tennis"]
    assert refs(archive, "--sort", "date", "--limit", "1", "rain", "-debt") == ["flood"]


def filler(number, words=30):
    return " ".join(f"w{number}x{i}" for i in range(words))


def test_ranking(newsfs):
    def row(name, title="Notice", stars=1, date="2015-06-01"):
        return dict(
            id=name, title=title, stars=stars, date=date, body=f"{filler(name)} glacier", abstract="None."
        )

    newsfs.add_rows(
        row("headline", title="Glacier"),
        row("starred", stars=5),
        row("recent", date="2020-01-01"),
        row("plain"),
        row("older", date="2015-05-31"),
        row("oldest", date="2001-01-01"),
    )
    assert refs(newsfs, "glacier") == ["headline", "starred", "recent", "plain", "older", "oldest"]


def test_a_page_is_the_start_of_the_whole_list(newsfs):
    """Most candidates of the phrase fail, and there are enough to be split by period."""
    newsfs.add_rows(
        *(
            dict(
                id=str(n),
                title=f"Notice {n}",
                stars=n % 5 + 1,
                date=None if n % 7 == 0 else f"{2020 + n % 2}-{n % 3 + 1:02}-{n % 11 + 1:02}",
                body=("red tide " if n % 25 == 0 else "tide red. ") + filler(n, 10 + n % 40),
            )
            for n in range(900)
        )
    )
    for query, count in ("tide", 900), ('"red tide"', 36), ("", 900):
        for order in "rank", "date", "oldest":
            whole = refs(newsfs, "--sort", order, query)
            assert len(set(whole)) == len(whole) == count
            assert refs(newsfs, "--sort", order, "--limit", "12", query) == whole[:12]


def test_recent_days(newsfs):
    today = datetime.date.today()
    newsfs.add_rows(
        *(
            dict(id=str(n), title="Day", body=filler(n), date=str(today - datetime.timedelta(n)))
            for n in (2, 20)
        )
    )
    assert refs(newsfs, "date:7d") == refs(newsfs, "时间:7天") == ["2"]
    assert sorted(refs(newsfs, "date:4w")) == ["2", "20"]


def test_words_of_a_copy_find_the_item(newsfs):
    body = filler(1, 120)
    newsfs.add_rows(dict(id="first", title="Dam opens", body=body, source="Wire"))
    items = newsfs.add_rows(
        dict(id="reprint", title="Dam opens", body=f"{body} Local otters approve.", source="Post")
    )
    assert list(items) == ["first"]
    assert refs(newsfs, '"otters approve"') == refs(newsfs, "otter") == ["first"]
    assert "[in a copy]" in newsfs.run("search", "otter").stdout


def test_search_follows_edits_and_removals(newsfs):
    item = newsfs.add_rows(dict(id="a", title="Walrus seen", body="A visitor came to the harbour."))["a"]
    newsfs.run("edit", item["id"], "title=Narwhal seen")
    assert refs(newsfs, "title:narwhal") == refs(newsfs, "harbour") == refs(newsfs, "seen") == ["a"]
    assert refs(newsfs, "walrus") == []
    newsfs.run("rm", item["id"])
    for query in "narwhal", "-walrus", "connector:" + item["connector"], "event:seen":
        assert refs(newsfs, query) == []
    newsfs.run("restore", item["id"])
    assert refs(newsfs, "narwhal") == ["a"]


def test_snippets_are_highlighted_only_on_a_terminal(archive):
    assert "Heavy rain flooded the cities" in archive.run("search", "city").stdout

    reader, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run(
        archive.command("search", "city OR 發生"), stdout=terminal, env=environment, check=True, timeout=60
    )
    os.close(terminal)
    with open(reader, "rb", buffering=0) as stream:
        shown = stream.read(65536).decode()
    assert "the \033[1;31mcities\033[m." in shown and "北京市\033[1;31m发生\033[m地震" in shown


def test_the_snippet_is_the_first_stretch_with_every_word(newsfs):
    filler = " ".join(f"filler{number}" for number in range(300))
    body = f"A heron. {filler}. The heron met an otter. {filler}. An otter bit the heron."
    newsfs.add_rows(dict(title="River notes", body=body))
    assert "The heron met an otter" in newsfs.run("search", "heron otter").stdout


def test_control_characters_never_reach_the_terminal(newsfs, tmp_path):
    refused = newsfs.run("add", tmp_path / "a\033[2Jb\u009b2J£", status=1)
    assert "a?[2Jb?2J£" in refused.stderr


def test_a_hit_in_subtitles_names_the_moment(newsfs, tmp_path):
    subtitles = tmp_path / "talk.srt"
    subtitles.write_text(
        "1\n00:00:01,000 --> 00:00:03,000\nGood evening.\n\n"
        "2\n00:12:34,000 --> 00:12:36,000\nThe volcano woke.\n"
    )
    newsfs.run("add", subtitles)
    assert "[00:12:34]" in newsfs.run("search", "volcano").stdout
