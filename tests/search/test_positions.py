"""Phrases, NEAR and =Exact, against a plain reading of the same texts."""

import functools
import random
import re

import pytest

from driver import Newsfs

WORDS = ["ash", "Ash", "ASH", "birch", "Birch", "cedar", "elm", "eLm", "7", "松", "柏", "杉", "桦", "，"]
FILLER = [f"w{number}" for number in range(300)]


def prose(chance, length):
    words = [chance.choice(WORDS if chance.random() < 0.4 else FILLER) for _ in range(length)]
    return re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])", "", " ".join(words))


@functools.cache
def tokens(text, exact):
    """Each word or character, and whether it is a character that directly follows one."""
    return [(match[0] if exact else match[0].lower(), match[1] is not None)
            for match in re.finditer(r"(?<=[一-鿿])([一-鿿])|[A-Za-z0-9]+|[一-鿿]", text)]


def spans(text, phrase, exact):
    """The first and last token of each place at which the phrase stands."""
    have, want = tokens(text, exact), tokens(phrase, exact)
    return [(at, at + len(want) - 1) for at in range(len(have) - len(want) + 1)
            if all(own[0] == word and own[1] >= joined for own, (word, joined) in zip(have[at:at + len(want)], want))]


@pytest.fixture(scope="module")
def forest(tmp_path_factory):
    newsfs, chance = Newsfs(tmp_path_factory.mktemp("positions") / "store"), random.Random(1)
    rows = [dict(id=f"r{number}", title=f"t{number} " + prose(chance, 6), abstract=f"a{number} " + prose(chance, 6),
                 body=f"b{number} " + prose(chance, chance.choice([15, 40, 40, 200, 2500 * (number % 9 == 0) + 9])))
            for number in range(90)]
    for start in range(0, 90, 10):
        items = newsfs.add_rows(*rows[start:start + 10])
    assert len(items) == 90
    return newsfs, rows


def found(newsfs, query):
    return {item["ref"] for item in newsfs.search(query)}


def some_phrase(chance):
    phrase = re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", chance.choice(["", "", " "]),
                    " ".join(chance.choices(WORDS[:-1], k=chance.choice([1, 2, 2, 3]))))
    exact = chance.random() < 0.3
    return phrase, exact, f'{"=" * exact}"{phrase}"'


@pytest.mark.parametrize("key", ["", "title", "abstract"])
def test_phrases_and_near_agree_with_the_texts(forest, key):
    (newsfs, rows), chance = forest, random.Random(key)
    parts, prefix, hits = [key] if key else ["title", "abstract", "body"], key and key + ":", 0
    for _ in range(30):
        (*one, first), (*other, second), most = some_phrase(chance), some_phrase(chance), chance.choice([1, 2, 5, 30])
        having = {row["id"] for row in rows if any(spans(row[part], *one) for part in parts)}
        near = {row["id"] for row in rows for part in parts for others in [spans(row[part], *other)]
                if any(0 < max(b[0] - a[1], a[0] - b[1]) <= most for a in spans(row[part], *one) for b in others)}
        assert found(newsfs, prefix + first) == having, first
        assert found(newsfs, f"{prefix}({first} NEAR/{most} {second})") == near, (first, most, second)
        hits += bool(having) + bool(near)
    assert hits > 10


@pytest.fixture
def newsfs(tmp_path):
    return Newsfs(tmp_path / "store")


STORY = ("The harbour board met on Monday to settle the dredging contract, and after long talks it chose the lower of "
         "two bids from firms in the north. Work starts in spring and should last until the autumn gales return.")


def test_no_phrase_is_made_of_two_copies(newsfs):
    items = newsfs.add_rows(dict(id="a", title="Board picks dredger", source="Post", body="Grey skies. " + STORY),
                            dict(id="b", title="Board picks dredger", source="Mail", body="Lone heron. " + STORY))
    assert len(items) == 1
    for _ in range(2):
        assert [len(newsfs.search(query)) for query in ('"grey skies"', '"lone heron"', "grey heron")] == [1, 1, 1]
        assert newsfs.search('"grey heron" OR "lone skies" OR (grey NEAR/3 heron)') == []
        newsfs.run("reindex")


def test_exact_words(newsfs):
    newsfs.add_rows(dict(id="body", title="Advice", body="The WHO's view of the New Look, on an iPhone in Łódź."),
                    dict(id="plain", title="Question", body="Who knows who aids a new look at IPHONES in Lodz?"))
    for query, ref in [("=WHO", "body"), ("=who", "plain"), ('="New Look"', "body"), ("=iPhone", "body"),
                       ("=Łódź", "body"), ("=Lodz", "plain"), ("=IPH*", "plain"), ("who -=WHO", "plain")]:
        assert found(newsfs, query) == {ref}, query
    assert found(newsfs, "=aid OR =AIDS") == set()


def test_near_takes_alternatives_and_chains(newsfs):
    newsfs.add_rows(dict(id="a", title="Report", body="The mayor said on Friday that new trams would run by June."))
    assert found(newsfs, "mayor NEAR/6 (bus OR tram) near/2 running") == {"a"}
    assert found(newsfs, "mayor NEAR/5 (bus OR tram)") == set()
    for query in "mayor NEAR/5", "NEAR/5 mayor", "mayor NEAR/5 -tram", "mayor NEAR/5 type:text":
        assert "NEAR/5 takes" in newsfs.run("search", query, status=2).stderr


def test_words_that_stand_close_rank_higher(newsfs):
    def body(gap, seed):
        words = random.Random(seed).sample(FILLER, 200)
        return " ".join(["comet", *words[:gap], "telescope", *words[gap:]])
    newsfs.add_rows(*(dict(id=str(gap), title=f"Notes {gap}", abstract="Sky.", body=body(gap, gap), stars=1)
                      for gap in (10, 0, 150)))
    assert [item["ref"] for item in newsfs.search("telescope comet")] == ["0", "10", "150"]


def test_a_first_page_from_titles_is_the_start_of_all_hits(newsfs):
    chance = random.Random(2)
    newsfs.add_rows(*(dict(id=str(n), title=f"{chance.choice(['Otter', 'Otters', 'Seal'])} {n}", abstract="Coast.",
                           body=" ".join(chance.sample(FILLER, 60) + ["otter"] * chance.randrange(9)),
                           date=f"202{n % 5}-03-{1 + n % 28:02}", stars=1 + n % 5) for n in range(120)))
    every = [item["ref"] for item in newsfs.search("otter")]
    for limit in 1, 10, 40, 100:
        assert [item["ref"] for item in newsfs.json("search", "--json", "--limit", limit, "otter")] == every[:limit]


def test_near_in_the_tree(newsfs, mount):
    newsfs.add_rows(dict(id="near", title="Trams", body="The mayor praised the trams today.", date="2024-01-02"),
                    dict(id="far", title="Roads", body="Today the mayor spoke of roads, and never once of trams."))
    for path in ("search/mayor NEAR/3 trams", "search/mayor NEAR%2F3 trams", "search/mayor NEAR/3 trams NEAR/1 today",
                 "by-date/2024/search/mayor NEAR/30 trams"):
        (name,) = [entry.name for entry in (mount / path).iterdir()]
        assert "Trams" in name
        assert "praised" in (mount / path / "briefing.txt").read_text()


def test_a_first_page_of_a_common_phrase_is_the_start_of_all_hits(newsfs):
    newsfs.add_rows(*(dict(id=str(n), title=f"{'Year, last' if n % 4 == 0 else 'Note'} {n}",
                           body=f"a{n} b{n} c{n} {'year last' if n % 4 == 0 else 'last year'} d{n}")
                      for n in range(801)))
    for order in "rank", "date":
        every = [item["ref"] for item in newsfs.json("search", "--json", "--sort", order, '"last year"')]
        first = newsfs.json("search", "--json", "--sort", order, "--limit", 2, '"last year"')
        assert len(every) == 600 and [item["ref"] for item in first] == every[:2]
