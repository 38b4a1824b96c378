"""Every count that the reader shows equals what pressing it finds."""

import random

import pytest

from stories import filler

VALUES = {
    "source": ["Wire", "Wire Extra", 'The "Daily" Post', "新华日报", "A/B News"],
    "category": ["sports", "sports/tennis", "business", "us congress"],
    "places": ["Georgia", "Atlanta", "Chengdu", "China", "Kenya"],
    "people": ["Li Wei", "Li Weiming", "Ann O'Hara", "王芳"],
    "organisations": ["Marl & Sons", "Marl Bank"],
    "date": ["2013", "2013-05-02", "2013-05-09", "2013-06-02", "2014-01-20", ""],
    "stars": [1, 3, 5],
}
TERMS = ["apple", "pear", "plum", '"apple pear"', "date:2013", "date:2014", "date:2013-05", "source:Wire",
         "来源:新华日报", "place:China", "place:/China", "category:sports", "stars:3..", "app*"]
JOINTS = [" ", " ", " OR ", " OR ", " NOT ", " -", " (", ") ", ' OR "']


def random_query(chance):
    terms = chance.sample(TERMS, chance.randint(1, 3))
    return "".join(term + chance.choice(JOINTS) for term in terms[:-1]) + terms[-1] + chance.choice(["", "", " OR"])


@pytest.fixture
def chance(newsfs):
    chance = random.Random(7)
    rows = [filler(number, **{field: chance.choice(values) for field, values in VALUES.items()})
            for number in range(60)]
    for row in rows:
        row["body"] += " " + " ".join(chance.sample(["apple", "pear", "plum"], 2))
    newsfs.add_rows(*rows)
    return chance


def total(client, query):
    return client.get("/api/facets", q=query, limit=1).json["total"]


def test_a_facet_and_a_row_give_their_counts(reader, chance):
    pressed = set()
    for query in ["", *(random_query(chance) for _ in range(40))]:
        for _ in range(2):
            facets = reader.get("/api/facets", q=query).json
            tags = [(facet, chance.choice(tags)) for facet, tags in facets.items() if facet != "total" and tags]
            by = chance.choice(["year", "month", "country", "source", "category", "person"])
            rows = [row for row in reader.get("/api/reports/counts", q=query, by=by).json["rows"] if row["query"]]
            for row in chance.sample(rows, min(len(rows), 1)):
                assert total(reader, row["query"]) == row["items"], (query, row)
            for facet, tag in chance.sample(tags, min(len(tags), 3)):
                assert total(reader, tag["query"]) == tag["count"], (query, tag)
                pressed.add(facet)
                query = tag["query"]
    assert pressed >= {"date", "source", "category", "place", "person", "org", "stars"}


def test_the_parts_of_a_query_make_it_again(reader, chance):
    for query in (random_query(chance) for _ in range(40)):
        parts = reader.get("/api/query", q=query).json["parts"]
        assert total(reader, " ".join(reversed(parts))) == total(reader, query), (query, parts)


def test_a_finer_value_takes_the_place_of_the_wider(reader, chance):
    values = reader.get("/api/facets/category", q="apple category:/sports", under="sports").json["values"]
    assert [value["query"] for value in values] == ['apple category:"/sports/tennis"']


def test_counts_hold_where_a_tags_set_is_in_several_pieces(newsfs, reader):
    days = ["2013-05-01", "2013-05-02", "2013-05-03"]
    for piece, day in enumerate(days):
        newsfs.add_rows(*(filler(10 * piece + number, date=day, people="Li Wei") for number in range(piece + 1)))
        newsfs.tamper("UPDATE sqlite_sequence SET seq = seq + 65536 WHERE name = 'items'")
    for dates, count in (days[1], 2), (f"{days[0]}..{days[1]}", 3), (f"{days[1]}..", 5), ("2013", 6):
        facets = reader.get("/api/facets", q=f"date:{dates}").json
        assert [(tag["name"], tag["count"]) for tag in facets["person"]] == [("Li Wei", count)]
        assert sum(tag["count"] for tag in facets["date"]) == count
        rows = reader.get("/api/reports/counts", q=f"date:{dates}", by="type").json["rows"]
        assert [row["items"] for row in rows] == [count]
