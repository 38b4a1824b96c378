"""People and places, as the command and the tree show them."""


def test_spellings_of_a_person_meet_in_one_directory(newsfs, mount):
    newsfs.add_rows(
        {"id": "en", "title": "Putin opens a bridge", "body": "President Vladimir Putin opened a bridge."},
        {"id": "zh", "title": "普京视察农场", "body": "俄罗斯总统普京昨天视察了一家农场。"},
        {"id": "stated", "title": "Wheat prices", "body": "They rose again.", "people": ["Mr Putin"]},
    )

    assert len(list((mount / "by-person").iterdir())) == 1
    assert len(list((mount / "by-person" / "普京").glob("*.txt"))) == 3


def test_unlisted_names_meet_across_accents_and_scripts(newsfs, mount):
    newsfs.add_rows(
        {"id": "a", "body": "市长陈建华表示，大桥已经完工。"},
        {"id": "b", "body": "市長陳建華說，學校明天停課。"},
        {"id": "c", "body": "Mayor Selin Gürkaya said the harbour would close."},
        {"id": "d", "body": "Schools reopen on Monday, Mayor Selin Gurkaya told parents."},
    )

    assert sorted(len(list(person.glob("*.txt"))) for person in (mount / "by-person").iterdir()) == [2, 2]


def test_spellings_of_a_place_meet(newsfs, mount):
    newsfs.add_rows(
        {"id": "en", "title": "Fog closes Chongqing airport", "body": "Flights in Chongqing were halted."},
        {"id": "zh", "title": "重庆新增两条地铁", "body": "重庆市今天开通两条地铁线路。"},
        {"id": "stated", "title": "Pepper harvest", "body": "It was a good year.", "places": ["中国/重庆"]},
    )

    for path in ("China/Chongqing", "中国/重庆"):
        assert len(list((mount / "by-place" / path).glob("*.txt"))) == 3


def test_the_alias_file_extends_the_list(newsfs, tmp_path):
    aliases = tmp_path / "aliases.txt"
    aliases.write_text("Zhao Chunyan = 赵春燕, 燕子姐\n", encoding="utf-8")
    newsfs.run("config", "set", "aliases", aliases)
    newsfs.add_rows(
        {"id": "zh", "body": "燕子姐的果园今年丰收。"},
        {"id": "en", "body": "Zhao Chunyan said she would stand for election."},
    )

    assert {item["ref"] for item in newsfs.search("person:赵春燕")} == {"zh", "en"}


def test_an_organisation_and_its_abbreviation_meet_in_both_languages(newsfs, mount):
    newsfs.add_rows(
        {"id": "long", "body": "The World Health Organization said that measles had returned."},
        {"id": "short", "body": "Clean water is scarce in the camps, the WHO warned on Monday."},
        {"id": "zh", "body": "世卫组织昨天呼吁各国储备疫苗。"},
        {"id": "firm", "body": "Apple Inc said it would open a store."},
    )

    assert {path.name for path in (mount / "by-organisation").iterdir()} == {"World Health Organization", "Apple"}
    assert not list((mount / "by-person").iterdir())
    for name in ("WHO", "世界卫生组织"):
        assert {item["ref"] for item in newsfs.search(f"org:{name}")} == {"long", "short", "zh"}
    assert [item["ref"] for item in newsfs.search("org:AAPL")] == ["firm"]
