"""The tone towards each name."""

import pytest

PRAISE = "Mayor Alice Thornbury won praise for her brilliant and generous leadership, and voters admire her."
BLAME = "Senator Peter Hollins lied to investigators, stole public money and was condemned for the disgraceful fraud."
PLAIN = "Mayor Alice Thornbury will attend the meeting in the town hall on Tuesday."


def tones(newsfs, tmp_path, text):
    (tmp_path / "story.txt").write_text(f"Title: Notes\n\n{text}\n", encoding="utf-8")
    return newsfs.json("inspect", "--json", tmp_path / "story.txt")[0]["tones"]


def test_each_name_takes_the_tone_of_its_own_sentence(newsfs, tmp_path):
    found = tones(newsfs, tmp_path, f"{PRAISE} {BLAME}")
    assert found["Alice Thornbury"] >= 10 and found["Peter Hollins"] <= -10
    assert found["Peter Hollins"] < tones(newsfs, tmp_path, PLAIN)["Alice Thornbury"] < found["Alice Thornbury"]


@pytest.mark.parametrize("text, sign", [
    ("市长王晓东成绩优异，贡献杰出，赢得群众的称赞和喜爱。", 1),
    ("市长王晓东贪污受贿，欺骗群众，遭到严厉谴责。", -1),
    ("市长王晓东星期二上午前往会场。", 0),
])
def test_chinese_names_have_a_tone(newsfs, tmp_path, text, sign):
    tone = tones(newsfs, tmp_path, text)["王晓东"]
    assert (tone >= 10) - (tone <= -10) == sign


def test_an_item_shows_the_tone_towards_its_main_names_even_if_they_were_stated(newsfs):
    item = newsfs.add_rows({"id": "a", "title": "Council notes", "body": f"{PRAISE} {BLAME}",
                            "people": ["Alice Thornbury", "Peter Hollins", "Marta Ibarra"]})["a"]
    assert item["tones"]["Alice Thornbury"] >= 10 and item["tones"]["Peter Hollins"] <= -10
    assert item["tones"]["Marta Ibarra"] == 0


@pytest.fixture
def council(newsfs):
    """A bleak item that praises one name and blames another, and a glad one that names nobody."""
    newsfs.add_rows({"id": "council", "title": "Deadly flood disaster", "body": f"{PRAISE} {BLAME}",
                     "people": ["Alice Thornbury", "Peter Hollins"]},
                    {"id": "glad", "title": "Fans celebrate a wonderful victory", "body": "It was a happy day."})
    return newsfs


@pytest.mark.parametrize("query, refs", [
    ("tone:negative", ["council"]),
    ("tone:positive", ["glad"]),
    ("tone:neutral", []),
    ("person:Thornbury tone:positive", ["council"]),
    ("person:Thornbury tone:negative", []),
    ("tone:negative person:Hollins", ["council"]),
    ("person:Thornbury -tone:positive", []),
    ("(person:Thornbury tone:positive) OR (person:Hollins tone:positive)", ["council"]),
    ("-person:Thornbury 倾向:正面", ["glad"]),
])
def test_a_query_asks_about_the_tone_towards_its_own_names(council, query, refs):
    assert [item["ref"] for item in council.search(query)] == refs


def test_a_first_page_of_a_tone_is_the_start_of_the_whole_list(newsfs):
    """A common tone is found among the first few items, and a rare one only by reading all."""
    moods = {400: "Fans celebrate a wonderful victory"} | dict.fromkeys(range(0, 900, 3), "Deadly flood disaster")
    newsfs.add_rows(*({"id": str(n), "title": f"{moods.get(n, 'Council notes')} {n}", "body": f"Room {n}, w{n}.",
                       "date": f"{2000 + n % 20}-01-{1 + n % 28:02}", "stars": 1 + n % 5} for n in range(900)))
    for query in "tone:negative", "tone:positive", "tone:neutral type:text":
        for order in "rank", "date", "oldest":
            search = "search", "--json", "--fields=ref", f"--sort={order}", query
            whole = newsfs.json(*search)
            assert whole and newsfs.json(*search, "--limit=1") == whole[:1]
    assert len(newsfs.search("type:text")) == 900


def test_an_unknown_tone_is_refused(newsfs):
    assert "negative, neutral or positive" in newsfs.run("search", "tone:grim", status=2).stderr


def test_reports_give_the_tone_towards_the_name_of_the_row_or_the_query(council):
    tones = council.search("person:Hollins")[0]["tones"]
    rows = council.json("report", "tone", "--by", "person", "--json", "flood")
    assert {row["person"]: row["tone"] for row in rows} == tones
    row, = council.json("report", "tone", "--by", "type", "--json", "person:Hollins")
    assert row["tone"] == tones["Peter Hollins"]
    compared = council.json("report", "compare", "person:Thornbury", "person:Hollins", "--by", "type", "--json")
    assert [row["tone"] for row in compared] == [tones["Alice Thornbury"], tones["Peter Hollins"]]
    council.run("check")
