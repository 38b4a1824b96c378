"""Copies, events and learnt categories, through `add` and `search`."""

import json
import random
import re
import string
import subprocess
from collections import Counter

import pytest

QUAKE = """\
A strong earthquake shook the hills north of Harlow Bay on Saturday, leaving 12 dead and bringing down the Tenmile \
bridge, the only road link to the valley's villages.
Rescuers dug through collapsed farmhouses in Orrin and Westmere while aftershocks sent residents running into the \
streets. The regional governor, Dana Whitlock, declared an emergency and asked the army for helicopters and tents.
Seismologists put the magnitude at 6.4 and said the fault had been quiet since 1931. Power was cut to 40,000 homes, \
and engineers were inspecting the Calder dam for cracks. Schools will stay closed until the buildings are checked.
The government promised money for rebuilding, and neighbouring provinces sent doctors, blankets and drinking water."""
QUAKE_FOLLOW_UP = """\
Rescuers searching Orrin and Westmere after the Harlow Bay earthquake pulled a girl alive from a collapsed farmhouse, \
Governor Dana Whitlock said. Army helicopters flew supplies over the wrecked Tenmile bridge as aftershocks went on."""
FLOOD = """\
青川县遭遇特大暴雨，白沙河水位猛涨，沿岸村庄被淹，已造成12人遇难。洪水冲毁了通往县城的石门大桥，交通和通信一度中断。
消防和武警连夜转移被困群众3400余人，县政府在中学体育馆设立临时安置点，调运帐篷、棉被和饮用水。
气象部门预计强降雨还将持续48小时，提醒山区居民防范滑坡和泥石流。省里已派出工作组赶赴灾区指导抢险，并下拨救灾资金。
水利专家正在对上游的龙潭水库进行排查，目前大坝运行平稳，下游各乡镇的学校暂时停课。"""
FLOOD_FOLLOW_UP = "青川县暴雨洪水灾区抢险仍在进行，白沙河水位开始回落，被冲毁的石门大桥旁已架起便桥，安置点的群众陆续领到帐篷和棉被。"
CLAIMS = """\
New claims for unemployment benefit rose to {} last week from {} a week before, the labour office said. The moving \
average, which smooths out swings, stood at {}. Continuing claims were {} million, and the insured jobless rate was \
{} percent. Economists watch the weekly report for early signs of layoffs, although holidays and storms often distort \
it, and the office warned against reading too much into any single week's movement in the figures."""
PRICES = "据农业部门监测，本周全国猪肉平均批发价格为每公斤{}元，鸡蛋为每公斤{}元，牛肉为每公斤{}元，蔬菜均价为每公斤{}元，比上周变动{}%，市场供应总体充足。"

STORIES = {
    "en": ("Earthquake strikes Harlow Bay", QUAKE, "Harlow Bay earthquake rescuers find survivor", QUAKE_FOLLOW_UP),
    "zh": ("青川县遭遇暴雨洪水", FLOOD, "青川县洪水灾区加紧抢险", FLOOD_FOLLOW_UP),
}
languages = pytest.mark.parametrize("title, body, next_title, next_body", STORIES.values(), ids=STORIES)


def row(ref, title, body, date="2024-03-02", source="Example Daily", **more):
    return {"id": ref, "title": title, "body": body, "date": date, "source": source, **more}


def filler(count, seed=1):
    """Stories with no word in common."""
    chance = random.Random(seed)

    def words(number):
        return " ".join("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(number))

    return [row(f"filler-{seed}-{number}", words(4), words(40)) for number in range(count)]


@languages
def test_reprints_join_their_item(newsfs, title, body, next_title, next_body):
    reprints = [
        row("retitled", f"Opinion: {title}", body, source="A"),
        row("credited", f"{title} - Daily Post", f"Reprinted with permission.\n{body}", "2024-03-04", "B"),
        row("trimmed", title, body.split("\n")[0] + "\n" + body.split("\n")[1], source="C"),
        row("corrected", title, body.replace("12", "13"), "2024-03-03", "D"),
        row("years-later", title, body, "2027-01-01", "E"),
    ]
    items = newsfs.add_rows(row("first", title, body), *reprints)
    assert list(items) == ["first"]
    assert {copy["ref"] for copy in items["first"]["copies"]} == {reprint["id"] for reprint in reprints}


@languages
def test_full_text_replaces_a_trimmed_story(newsfs, title, body, next_title, next_body):
    items = newsfs.add_rows(row("lead", title, body.split("\n")[0]), row("full", title, body, source="Post"))
    assert list(items) == ["full"]


@languages
def test_a_round_up_is_no_copy_of_its_briefs(newsfs, title, body, next_title, next_body):
    items = newsfs.add_rows(row("brief", next_title, next_body), row("round-up", "Today", f"{body}\n{next_body}"))
    assert set(items) == {"brief", "round-up"}


@pytest.mark.parametrize("form", [CLAIMS, PRICES], ids=["en", "zh"])
@pytest.mark.parametrize("later", ["2024-03-02", "2024-03-03", "2024-03-09", None])
def test_new_figures_in_old_wording_are_another_item(newsfs, form, later):
    items = newsfs.add_rows(
        row("one", "Weekly report", form.format(215, 209, 212, 1.8, 1.2)),
        row("two", "Weekly report", form.format(231, 215, 218, 1.9, 1.3), later),
    )
    assert set(items) == {"one", "two"}
    assert (items["one"]["connector"] != items["two"]["connector"]) == (later == "2024-03-09")


REPO = "The central bank lent {} billion yuan through 7-day reverse repos at a rate of 1.8 percent, traders said."
REPO_ZH = "人民银行以利率招标方式开展了{}亿元7天期逆回购操作，中标利率为1.8%，以维护银行体系流动性合理充裕。"
CRASH = "A bus left the coast road near Harlow Bay and fell into a ravine, leaving {} dead, the police said."
CRASH_ZH = "青川县一辆客车在山路上侧翻后坠入河谷，事故已造成{}人死亡，当地警方正在调查事故原因。"


@pytest.mark.parametrize(
    "form, title, date, count",
    [
        (REPO, "Brief", "2024-03-03", 2),
        (REPO_ZH, "简讯", "2024-03-03", 2),
        (REPO, "Brief", "2024-03-02", 1),
        (REPO_ZH, "简讯", "2024-03-02", 1),
        (REPO, "CORRECTED-Brief", "2024-03-03", 1),
        (REPO_ZH, "更正：简讯", "2024-03-03", 1),
        (CRASH, "Brief", "2024-03-03", 1),
        (CRASH_ZH, "简讯", "2024-03-03", 1),
    ],
)
def test_one_new_figure_in_a_brief_is_news_or_a_correction(newsfs, form, title, date, count):
    first = row("one", "Brief" if form.isascii() else "简讯", form.format(20))
    items = newsfs.add_rows(first, row("two", title, form.format(35), date))
    assert len(items) == count
    assert "two" in items


@pytest.mark.parametrize("prices, count", [((284, 282), 1), ((285, 282), 2)])
def test_a_table_with_two_new_figures_is_another_item(newsfs, prices, count):
    table = "Wheat {} corn {} oats 158 barley 155 rye 171 sorghum 254 rice 390 soybeans 512 cotton 64 sugar 19"
    items = newsfs.add_rows(row("one", "Grain", table.format(284, 281)), row("two", "Grain", table.format(*prices)))
    assert len(items) == count


def test_twin_notices_that_mention_each_other_are_two_items(newsfs):
    notice = "{} has won a contract to inspect the Calder dam, the ministry said, as has {}. " + QUAKE
    items = newsfs.add_rows(
        row("acme", "Acme wins contract", notice.format("Acme", "Zenith")),
        row("zenith", "Zenith wins contract", notice.format("Zenith", "Acme")),
    )
    assert len(items) == 2


def test_a_later_story_that_repeats_a_notice_is_no_copy_of_it(newsfs):
    title, body, _, _ = STORIES["en"]
    items = newsfs.add_rows(row("one", title, body.split("\n")[0]), row("two", "Army flies in", body, "2024-03-05"))
    assert len(items) == 2


def test_one_form_about_two_subjects_is_two_items(newsfs):
    dividend = "Quarterly dividend 10 cents against 10 cents before, payable April 15 to holders of record March 30."
    items = newsfs.add_rows(
        row("acme", "Acme sets payout", dividend),
        row("zenith", "Zenith sets payout", dividend),
        row("harlow", "Earthquake strikes Harlow Bay", QUAKE),
        row("moss", "Earthquake strikes Moss Point", QUAKE.replace("Harlow Bay", "Moss Point")),
    )
    assert len(items) == 4


@languages
def test_reports_of_one_happening_share_an_event(newsfs, title, body, next_title, next_body):
    items = newsfs.add_rows(
        row("first", title, body),
        row("claims", "Jobless claims rise", CLAIMS.format(1, 2, 3, 4, 5)),
        row("prices", "猪肉价格回落", PRICES.format(1, 2, 3, 4, 5)),
        row("next", next_title, next_body, "2024-03-03"),
    )
    assert items["next"]["connector"] == items["first"]["connector"]
    assert items["next"]["event"] == title
    assert len({item["connector"] for item in items.values()}) == 3


@languages
@pytest.mark.parametrize("date, joins", [(None, True), ("2024-09-02", False)])
def test_time_counts_only_where_there_is_one(newsfs, title, body, next_title, next_body, date, joins):
    items = newsfs.add_rows(row("first", title, body), row("next", next_title, next_body, date))
    assert (items["next"]["connector"] == items["first"]["connector"]) == joins


CRASH_REPORTS = {
    "en": [
        ("Train crash in Greece kills 57", "A passenger train collided with a freight train in Greece, killing 57."),
        ("Greece train crash: driver arrested", "Police in Greece arrested a driver over the passenger train crash."),
    ],
    "zh": [
        ("希腊火车相撞致57人死亡", "希腊一列客运火车与一列货运火车相撞，造成57人死亡。"),
        ("希腊火车相撞事故司机被捕", "希腊警方逮捕了一名涉及客运火车相撞事故的司机，救援仍在继续。"),
    ],
}


@pytest.mark.parametrize("order", ["en0 zh0 en1 zh1", "zh0 en0 zh1 en1", "en1 zh1 zh0 en0"])
def test_english_and_chinese_reports_share_an_event(newsfs, order):
    items = newsfs.add_rows(*(row(ref, *CRASH_REPORTS[ref[:2]][int(ref[2])]) for ref in order.split()))
    assert len(items) == 4
    assert len({item["connector"] for item in items.values()}) == 1


@pytest.mark.parametrize("country, date", [("印度", "2024-03-02"), ("希腊", "2024-03-06"), ("希腊", None)])
@pytest.mark.parametrize("step", [1, -1])
def test_two_languages_join_only_on_the_same_names_and_days(newsfs, country, date, step):
    chinese = [text.replace("希腊", country) for text in CRASH_REPORTS["zh"][0]]
    items = newsfs.add_rows(*[row("en", *CRASH_REPORTS["en"][0]), row("zh", *chinese, date)][::step])
    assert items["en"]["connector"] != items["zh"]["connector"]


def test_thresholds_are_settings(newsfs):
    title, body, next_title, next_body = STORIES["en"]
    newsfs.run("config", "set", "threshold.n", "1")
    newsfs.run("config", "set", "threshold.m", "0.95")
    edited = body.replace("running into the streets", "fleeing to the parks")
    items = newsfs.add_rows(row("a", title, body), row("b", next_title, next_body), row("c", title, edited, source="P"))
    assert set(items) == {"a", "b", "c"}
    assert items["a"]["connector"] != items["b"]["connector"]


def reports(name, shared, own, count, dates=None):
    """Differently worded reports that all use the words of `shared` and `own`."""
    chance = random.Random(name)
    words = f"{shared} {own}".split()
    for number, other in enumerate(filler(count, name)):
        body = " ".join(chance.sample(words, len(words)) + other["body"].split()[:6])
        yield row(f"{name}-{number}", "", body, dates[number] if dates else None)


def test_a_running_story_does_not_swallow_a_month(newsfs):
    dates = [f"2024-03-{day:02}" for day in range(1, 32)]
    items = newsfs.add_rows(*reports("war", "shelling frontline drones Orrin Westmere artillery", "", 31, dates))
    days = {}
    for item in items.values():
        days.setdefault(item["connector"], []).append(int(item["date"][-2:]))
    assert 3 <= len(days) <= 8
    assert all(max(each) - min(each) <= 14 for each in days.values())


def test_one_form_about_many_firms_is_as_many_events(newsfs):
    form = "{} Corp declared a regular quarterly dividend on its common stock, payable in April to holders of record."
    firms = ["Varlen", "Tultex", "Pantasote", "Witco", "Comalco"]
    items = newsfs.add_rows(
        *(row(firm, f"{firm} declares quarterly dividend", form.format(firm)) for firm in firms),
        row("more", "Witco dividend pleases holders", "Shares in Witco Corp rose after its quarterly dividend."),
    )
    assert len({items[firm]["connector"] for firm in firms}) == len(firms)
    assert items["more"]["connector"] == items["Witco"]["connector"]


@pytest.mark.parametrize("named", [True, False])
def test_only_names_hold_a_large_undated_event_together(newsfs, named):
    words = "revision timetable syllabus flashcards tutor memorise essay insomnia"
    pieces = list(reports("advice", words.title() if named else words, "", 60))
    sizes = Counter(item["connector"] for item in newsfs.add_rows(*pieces).values())
    assert (max(sizes.values()) > 30) == named


def look_alikes():
    shared = "Monday earthquake magnitude aftershocks debris rubble tremor epicentre seismic rescuers"
    inland = "orchards farmhouses silos gorge landslide quarry vineyard shepherds barns mules"
    coastal = "lighthouse wharf ferry tsunami trawlers jetty dunes seawall buoys lagoon"
    north, south = list(reports("north", shared, inland, 3)), list(reports("south", shared, coastal, 3))
    return [north[0], south[0]], north[1:] + south[1:]


def test_look_alike_happenings_are_parted(newsfs):
    first, rest = look_alikes()
    early = newsfs.add_rows(*first)
    assert early["north-0"]["connector"] == early["south-0"]["connector"]
    items = newsfs.add_rows(*rest)
    assert len({item["connector"] for item in items.values()}) == 2
    for ref, item in items.items():
        assert (item["connector"] == early["north-0"]["connector"]) == ref.startswith("north")


def test_what_a_user_merged_is_not_parted(newsfs):
    first, rest = look_alikes()
    items = newsfs.add_rows(*first, *rest)
    newsfs.run("event", "merge", items["north-0"]["connector"], items["south-0"]["connector"])
    more = list(reports("more", rest[0]["body"], "", 4))
    assert len({item["connector"] for item in newsfs.add_rows(*more).values()}) == 1


@pytest.mark.parametrize("damage", [None, b"", b"nonsense" * 100], ids=["intact", "empty", "garbled"])
def test_copies_are_found_after_the_hints_grow_or_are_lost(newsfs, damage):
    title, body, _, _ = STORIES["en"]
    newsfs.add_rows(row("first", title, body), *filler(1500))
    if damage is not None:
        (newsfs.store / "hints").write_bytes(damage)
    items = newsfs.add_rows(row("reprint", title, body, source="Post"))
    assert [copy["ref"] for copy in items["first"]["copies"]] == ["reprint"]


BEES = [
    "Beekeepers moved their hives to the heather as the honey flow began, and each apiary was checked for varroa.",
    "A late frost killed queens in many hives, so beekeepers expect little honey and are feeding every apiary.",
    "Varroa mites spread through the apiary, beekeepers said, after a swarm robbed honey from weak hives.",
]


@pytest.mark.parametrize("teacher", ["source", "user"])
def test_categories_are_learnt(newsfs, teacher):
    label = {"category": "Beekeeping"} if teacher == "source" else {}
    items = newsfs.add_rows(*(row(f"bees-{number}", "", BEES[number], **label) for number in (0, 1)))
    if teacher == "user":
        newsfs.run("edit", items["bees-0"]["id"], "category=beekeeping")
    items = newsfs.add_rows(row("new", "", BEES[2]), row("quake", *STORIES["en"][:2]))
    assert items["new"]["category"] == "beekeeping"
    assert items["quake"]["category"] == "society"


def test_what_was_learnt_outlasts_the_growth_of_the_hints(newsfs):
    newsfs.add_rows(*(row(f"bees-{number}", "", BEES[number], category="Beekeeping") for number in (0, 1)))
    size = (newsfs.store / "hints").stat().st_size
    items = newsfs.add_rows(*filler(1500), row("new", "", BEES[2]))
    assert (newsfs.store / "hints").stat().st_size > size
    assert items["new"]["category"] == "beekeeping"


def test_a_category_is_found_by_its_chinese_name(newsfs):
    newsfs.add_rows(row("rates", "Central bank raises interest rates", "Inflation is high."))
    assert [item["ref"] for item in newsfs.search("category:财经")] == ["rates"]


CAPTION = "Rescuers search a collapsed farmhouse in Orrin after the Harlow Bay earthquake."


def make_media(path, source, *options):
    path.parent.mkdir(exist_ok=True)
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *options, path], check=True, timeout=60)
    return path


def test_a_clip_joins_the_story_that_its_caption_reports(newsfs, tmp_path):
    newsfs.add_rows(row("quake", *STORIES["en"][:2]), row("claims", "Claims rise", CLAIMS.format(1, 2, 3, 4, 5)))
    newsfs.run("add", make_media(tmp_path / "a" / "clip.mp4", "testsrc=d=1", "-metadata", f"description={CAPTION}"))
    items = {item["ref"]: item for item in newsfs.search()}
    assert items["clip.mp4"]["connector"] == items["quake"]["connector"]


def test_a_recording_joins_the_story_that_its_later_subtitles_read_out(newsfs, tmp_path):
    title, body, _, _ = STORIES["en"]
    newsfs.add_rows(row("quake", title, body), row("claims", "Claims rise", CLAIMS.format(1, 2, 3, 4, 5)))
    sound = make_media(tmp_path / "a" / "take.mp3", "sine=d=1", "-metadata", "title=Evening bulletin")
    newsfs.run("add", sound)
    spoken = " ".join(re.findall("[a-z]+", body.lower()))
    sound.with_suffix(".srt").write_text(f"1\n00:00:00,000 --> 00:00:01,000\n{spoken}\n")
    newsfs.run("add", sound.with_suffix(".srt"))
    items = {item["ref"]: item for item in newsfs.search()}
    assert items["take.mp3"]["connector"] == items["quake"]["connector"] != items["claims"]["connector"]


@pytest.mark.parametrize("together", [True, False])
def test_photos_with_one_caption_join_its_story_and_are_no_copies(newsfs, tmp_path, together):
    newsfs.add_rows(row("quake", *STORIES["en"][:2]))
    for name, source in (("one", "testsrc"), ("two", "mandelbrot")):
        photo = make_media(tmp_path / "drop" / f"{name}.jpg", source, "-frames:v", "1")
        sidecar = photo.with_suffix(".json")
        sidecar.write_text(json.dumps({"title": CAPTION}))
        for paths in [(photo, sidecar)] if together else [(photo,), (sidecar,)]:
            newsfs.run("add", *paths)
    items = newsfs.search()
    assert len(items) == 3
    assert len({item["connector"] for item in items}) == 1
