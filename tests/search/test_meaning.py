"""`about:` and `like:`, through the command and the tree."""

import pytest

from driver import Newsfs

STORIES = {
    "quake": ("Earthquake destroys villages", "Rescuers searched rubble for survivors of an earthquake in Nepal."),
    "quake-zh": ("尼泊尔地震摧毁村庄", "尼泊尔发生地震，救援人员在废墟中搜寻幸存者。"),
    "tremor": ("Quiet week on the island", "The harvest was good, the ferry ran, and an earthquake woke nobody."),
    "rates-zh": ("央行上调利率", "为了抑制通货膨胀，央行宣布上调利率，贷款成本随之上升。"),
    "doctor": ("Physicians walk out", "Physicians at the clinic began a strike over their salaries."),
    "chess": ("Teenager wins chess title", "A teenager won the national chess championship on Sunday."),
}


def fill(newsfs):
    rows = {ref: dict(id=ref, title=text[0], body=text[1], date="2020-01-01", stars=1) for ref, text in STORIES.items()}
    rows["tremor"] |= dict(date="2024-05-01", stars=5)
    return newsfs.add_rows(*rows.values())


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    newsfs = Newsfs(tmp_path_factory.mktemp("meaning") / "store")
    fill(newsfs)
    return newsfs


def refs(newsfs, *query):
    return [item["ref"] for item in newsfs.search(*query)]


@pytest.mark.parametrize(
    "query, found",
    [
        ('about:"Why did the central bank raise interest rates?"', ["rates-zh"]),
        ("about:医生罢工", ["doctor"]),
        ('about:"central banks"', ["rates-zh"]),
        ("关于：少年赢得国际象棋冠军", ["chess"]),
        ("about:醫生罷工", ["doctor"]),
        ('about:"doctors wages"', ["doctor"]),
        ('about:"volcano eruption"', []),
        ('about:"what is the"', []),
        ('about:"?"', []),
        ('about:"earthquake survivors" lang:zh', ["quake-zh"]),
        ("about:earthquake -about:Nepal", ["tremor"]),
        ("ferry about:地震", ["tremor"]),
        ("about:chess OR inflation OR clinic", ["chess", "doctor"]),
        ("about:Nepal earthquake -rubble lang:zh", ["quake-zh"]),
    ],
)
def test_finds(archive, query, found):
    assert refs(archive, query) == found


def test_a_shell_may_take_the_quotes_off(archive):
    assert refs(archive, "about:central bank raises rates", "lang:zh") == ["rates-zh"]


def test_the_closest_comes_first_whatever_its_stars_and_date(archive):
    assert refs(archive, "about:earthquake")[-1] == "tremor"
    assert archive.json("search", "--json", "--sort", "date", "about:earthquake")[0]["ref"] == "tremor"


def test_the_longest_text_is_answered(archive):
    words = " ".join(f"w{number}" for number in range(700))
    assert refs(archive, f'about:"{"chess championship teenager " * 10}{words}"') == ["chess"]


def test_like_refuses_what_never_was_an_id(archive):
    for text in "nothing", "zzzzzz":
        assert f"no item {text}" in archive.run("search", f"like:{text}", status=2).stderr


def test_like_finds_the_translation_and_says_nothing_of_a_hidden_item(newsfs):
    items = fill(newsfs)
    assert refs(newsfs, f"like:{items['quake']['id']}")[0] == "quake-zh"
    assert refs(newsfs, f"like:{items['quake-zh']['id']}")[0] == "quake"
    newsfs.run("rm", items["quake"]["id"])
    assert refs(newsfs, f"like:{items['quake']['id']}") == []
    newsfs.run("trash", "empty")
    assert refs(newsfs, f"like:{items['quake']['id']}") == []
    assert not {"quake", "quake-zh", "chess"} & set(refs(newsfs, f"like:{items['quake-zh']['id']}"))


def test_the_tree_and_subscriptions_judge_new_items(newsfs, mount):
    newsfs.run("subscribe", "add", "strikes", "about:医生罢工")
    fill(newsfs)
    for directory in ("search/about:医生罢工", "subscriptions/strikes/new"):
        assert ["Physicians" in path.name for path in (mount / directory).glob("*.txt")] == [True]


def test_the_snippet_is_the_passage_that_matched(newsfs):
    padding = "The meeting went on through a long agenda of routine items. " * 12
    newsfs.add_rows(dict(title="Council notes", body=f"{padding}Then inflation and unemployment came up. {padding}"))
    assert "inflation and unemployment" in newsfs.run("search", "about:通货膨胀与失业").stdout


def test_a_word_finds_the_one_character_that_mostly_means_it(newsfs):
    padding = "会议听取了各部门的例行汇报。" * 20
    newsfs.add_rows(dict(id="bridge", title="村里的新鲜事", body=f"{padding}村口那座桥塌了，桥下没有人。{padding}"),
                    dict(id="dog", title="小区里的狗", body="这只狗每天在门口等候。"),
                    dict(id="rome", title="奥巴马访问罗马", body="奥巴马马上前往罗马。"))
    assert [refs(newsfs, f"about:{word}") for word in ("bridge", "dogs", "horse")] == [["bridge"], ["dog"], []]
    assert "那座桥" in newsfs.run("search", "about:bridge").stdout


def test_loose_matches_give_way_to_close_ones_in_their_own_language_only(newsfs):
    rest = [" ".join(first + second + "x" for second in "aeiouy") for first in "bcdefghijklmnopqrstuvwxyz"]
    close = [dict(id=text[0], title=f"Volcano erupts {text}", body=f"The volcano erupted. {text}") for text in rest]
    loose = dict(id="loose", title="Holiday notes", body="We walked up a volcano and had lunch beside a lake.")
    chinese = dict(id="chinese", title="假日游记", body="我们登上火山，在湖边吃了午饭。")
    newsfs.add_rows(loose, chinese)
    assert set(refs(newsfs, "about:volcano erupts")) == {"loose", "chinese"}
    newsfs.add_rows(*close)
    assert set(refs(newsfs, "about:volcano erupts")) == {"chinese", *(row["id"] for row in close)}
