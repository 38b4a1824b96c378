"""An event's name, order and coverage, as they follow its visible items."""

import itertools
import sqlite3
import subprocess

import pytest

NOTICE = """\
All material on this site, whether text, photographs, audio or layout, is the property of its publisher and may not be \
copied, stored or passed on without permission in writing. Anyone so permitted must credit the site by name and is \
liable for what follows. Pieces marked as coming from elsewhere are shown for information and imply no endorsement \
by the editors, who accept no responsibility for their accuracy or for any loss that relying on them may cause."""
NOTICE_ZH = """\
本网站所刊登的文字、图片、音频和版式均归出版方所有，未经书面许可不得复制、保存或者转发。获得许可的单位必须注明出处，并自行承担由此产生的责任。\
凡标明来自其他媒体的稿件，仅为传递信息之用，不代表编辑部赞同其观点，编辑部对其准确性以及因此造成的任何损失概不负责，特此声明，请各位读者知悉。"""


def row(ref, title, date="2024-03-02", **more):
    return {"id": ref, "title": title, "body": f"Report {ref}: {title}.", "date": date, **more}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "body, titles, later",
    [
        (NOTICE, ("Ferry runs aground off Orrin", "Baker wins the county prize"), "2024-09-09"),
        (NOTICE, ("Ferry runs aground off Orrin", "Baker wins the county prize"), "2024-03-02"),
        (NOTICE, ("Orrin ferry runs aground", "Orrin baker wins a prize"), "2024-03-03"),
        (NOTICE, ("North site permission", "South site permission"), "2024-03-03"),
        (NOTICE, ("Bulletin 14", "Bulletin 15"), "2024-03-12"),
        (NOTICE_ZH, ("青川渡轮触礁搁浅", "面点师傅获得大奖"), "2024-03-03"),
    ],
    ids=["months", "same day", "one place", "one form", "numbered", "zh"],
)
def test_one_body_under_two_headlines_and_dates_is_two_items(newsfs, body, titles, later, step):
    rows = [row("a", titles[0], body=body), row("b", titles[1], later, body=body)]
    items = newsfs.add_rows(*rows[::step])
    assert {ref: (item["title"], item["date"]) for ref, item in items.items()} == {
        each["id"]: (each["title"], each["date"]) for each in rows
    }


@pytest.mark.parametrize("order", itertools.permutations(range(3)), ids=str)
def test_a_bare_copy_does_not_join_two_things(newsfs, order):
    rows = [
        row("a", "Ferry runs aground off Orrin", body=NOTICE),
        row("b", "Baker wins the county prize", "2024-09-09", body=NOTICE),
        {"id": "bare", "body": NOTICE},
    ]
    items = newsfs.add_rows(*(rows[at] for at in order)).values()
    holder = {version["ref"]: item["id"] for item in items for version in (item, *item["copies"])}
    assert holder["a"] != holder["b"]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("second, count", [("South district result", 2), ("North district result - Post", 1)])
def test_clips_that_look_alike_are_told_apart_by_headline_and_date(newsfs, tmp_path, step, second, count):
    for title, date in [("North district result", "2024-03-02"), (second, "2024-05-04")][::step]:
        clip = tmp_path / f"{date}.mp4"
        tags = ["-metadata", f"title={title}", "-metadata", f"date={date}"]
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=d=1", *tags, clip], check=True)
        newsfs.run("add", clip)
    assert len(newsfs.search()) == count


ZONES = [
    row("opens", "Lyra talks open", "2024-03-03T07:00:00+09:00", event="Lyra talks"),
    row("stalls", "Lyra talks stall", "2024-03-03T01:00:00+01:00", event="Lyra talks"),
    row("fails", "Lyra talks fail", "2024-03-02T21:00:00-08:00", event="Lyra talks"),
]


@pytest.mark.parametrize("rows", itertools.permutations(ZONES), ids=lambda rows: "-".join(r["id"] for r in rows))
def test_a_digest_tells_an_event_in_order_of_the_moment(newsfs, rows):
    newsfs.add_rows(*rows)
    digest = newsfs.run("search", "--mode", "document").stdout
    assert sorted(ZONES, key=lambda each: digest.index(each["title"])) == ZONES
    assert "2024-03-02 – 2024-03-03" in digest


def merged(newsfs, *rows):
    items = newsfs.add_rows(*rows)
    newsfs.run("event", "merge", *(item["id"] for item in items.values()))
    return items


def names(newsfs):
    return {item["event"] for item in newsfs.search()}


@pytest.mark.parametrize(
    "titles",
    [
        ["Have you seen him?", "Police seek missing climber", "Missing climber found on Calder ridge",
         "Search of Calder ridge ends", "Boy found safe"],
        ["紧急求助！", "警方搜寻失联学生", "失联学生在青川山区获救", "青川山区搜救结束", "男孩获救"],
    ],
    ids=["en", "zh"],
)
def test_an_event_is_named_after_its_most_typical_headline(newsfs, titles):
    items = merged(newsfs, *(row(f"r{at}", title, f"2024-03-0{at + 1}") for at, title in enumerate(titles)))
    assert names(newsfs) == {titles[2]}
    newsfs.run("rm", items["r2"]["id"])
    assert names(newsfs) < set(titles) - {titles[2]}
    newsfs.run("restore", items["r2"]["id"])
    assert names(newsfs) == {titles[2]}


def stored_bytes(newsfs):
    return b"".join(path.read_bytes() for path in newsfs.store.rglob("*") if path.is_file()).lower()


@pytest.mark.parametrize("others", [1, 40])
def test_a_stated_name_lasts_as_long_as_an_item_shows_it(newsfs, others):
    plain = [row(f"p{at}", "Harbour closed", body=f"Notice {at} of {at * 7}") for at in range(others)]
    stating = [row("a", "Raid", event="Operation Kestrel"), row("b", "Arrest", event="operation kestrel")]
    items = merged(newsfs, *stating, *plain)
    assert names(newsfs) == {"Operation Kestrel"}
    newsfs.run("rm", items["a"]["id"])
    assert names(newsfs) == {"operation kestrel"}
    newsfs.run("rm", items["b"]["id"])
    assert names(newsfs) == {"Harbour closed"}
    assert newsfs.search("event:kestrel") == []
    newsfs.run("restore", items["a"]["id"])
    assert names(newsfs) == {"Operation Kestrel"}
    newsfs.run("rm", items["a"]["id"])
    assert b"kestrel" in stored_bytes(newsfs)
    newsfs.run("trash", "empty")
    assert b"kestrel" not in stored_bytes(newsfs)
    newsfs.run("check")


def test_a_name_that_a_user_gave_stays(newsfs):
    items = merged(newsfs, row("a", "Raid", event="Operation Kestrel"), row("b", "Harbour closed"))
    newsfs.run("event", "rename", items["b"]["id"], "Operation Kestrel")
    newsfs.run("rm", items["a"]["id"])
    newsfs.run("trash", "empty")
    newsfs.run("reindex")
    assert names(newsfs) == {"Operation Kestrel"}
    items = newsfs.add_rows(row("c", "Trial", event="Operation Kestrel"))
    assert items["c"]["connector"] == items["b"]["connector"]


def test_reindex_tells_the_stated_names_of_format_1_from_the_given(newsfs):
    items = merged(newsfs, row("a", "Raid", event="Operation Kestrel"), row("b", "Harbour closed"))
    newsfs.run("event", "rename", newsfs.add_rows(row("c", "Bake sale"))["c"]["id"], "Village fair")
    newsfs.run("rm", items["a"]["id"])
    newsfs.tamper(
        "UPDATE event_keys SET stated = 0; DELETE FROM event_claims; UPDATE events SET named = 1 WHERE named;"
        "UPDATE events SET named = 1, name = 'Operation Kestrel' WHERE name = 'Harbour closed'"
    )
    newsfs.run("reindex")
    assert names(newsfs) == {"Harbour closed", "Village fair"}
    newsfs.run("trash", "empty")
    assert b"kestrel" not in stored_bytes(newsfs)


def test_an_item_that_is_split_off_does_not_name_its_new_event(newsfs):
    items = newsfs.add_rows(row("a", "Raid", event="Kestrel"), row("b", "Bake sale", event="Kestrel"))
    newsfs.run("event", "split", items["b"]["id"])
    assert names(newsfs) == {"Kestrel", "Bake sale"}


def test_coverage_kept_step_by_step_equals_coverage_counted_afresh(newsfs):
    rows = [row(f"r{at}", f"Part {at}", f"2024-03-0{at + 1}", source=f"S{at % 4}", event="Kestrel") for at in range(9)]
    items = newsfs.add_rows(*rows)
    newsfs.run("rm", items["r0"]["id"], items["r8"]["id"])
    newsfs.run("edit", items["r4"]["id"], "source=S1", "date=2024-04-01")
    newsfs.run("event", "split", items["r1"]["id"])

    def events():
        with sqlite3.connect(f"file:{newsfs.store}/catalogue.db?mode=ro", uri=True) as catalogue:
            return catalogue.execute("SELECT began, ended, items, sources FROM events WHERE items").fetchall()

    assert events() == [(20240303, 20240401, 6, 3), (20240302, 20240302, 1, 1)]
    before = events()
    newsfs.run("reindex")
    assert events() == before


MEETING = (
    "国家主席周明远在首都会见来访的{0}{1}。周明远表示，两国是好朋友好伙伴，愿同{0}深化政治互信，扩大贸易投资，加强人文交流，"
    "推动双边关系不断迈上新台阶。{0}{1}表示，{0}愿同中方加强多边协作，共同维护地区和平稳定。"
)


def test_the_meetings_of_one_week_stay_apart(newsfs):
    guests = [("肯尼亚", "总统"), ("尼泊尔", "总理"), ("科威特", "王储"), ("智利", "总统"), ("挪威", "首相")]
    items = newsfs.add_rows(
        *(row(land, f"周明远会见{land}{post}", body=MEETING.format(land, post)) for land, post in guests),
        row("more", "智利总统：愿同中方扩大贸易投资", body="智利总统在首都同周明远会见后表示，智利愿深化政治互信，加强人文交流和多边协作。"),
    )
    assert len({items[land]["connector"] for land, _ in guests}) == len(guests)
    assert items["more"]["connector"] == items["智利"]["connector"]


def test_pages_with_one_notice_for_a_body_share_no_event(newsfs):
    titles = ["Ferry runs aground off Orrin", "Baker wins the county prize", "Council shuts library", "Fox bites vet"]
    items = newsfs.add_rows(*(row(title, title, body=NOTICE) for title in titles))
    assert len({item["connector"] for item in items.values()}) == len(titles)


GARDENS = {
    "en": (
        "{}gardeners covered roses with straw against frost, pruned dead canes, raked leaves and emptied the pots. "
        "Tulip bulbs went into sandy beds, dahlias into crates, and compost onto the borders.",
        "{}frost came, so gardeners covered roses with straw, pruned vines, wrapped taps and locked the shed. "
        "Ponds were netted, mowers oiled, hedges clipped, and feeders hung out for finches.",
        "On Monday ",
    ),
    "zh": (
        "{}园丁用稻草覆盖月季抵御霜冻，修剪枯枝，清扫落叶，搬走花盆，翻松土壤，埋下郁金香，收藏种子，补充肥料，整理苗圃，清洗温室玻璃。",
        "{}霜冻到来，园丁给月季覆盖稻草，修剪藤蔓，清扫落叶，包裹水管，加固篱笆，锁好仓库，遮挡池塘，保养机器，悬挂鸟笼，堆放木柴，粉刷围墙。",
        "5日，",
    ),
}


def gardens_meet(newsfs, language, when, *more):
    """Whether two pieces that are fairly alike share an event."""
    pieces = zip("ab", GARDENS[language], more or ({}, {}))
    items = newsfs.add_rows(*({"id": ref, "body": body.format(when), **fields} for ref, body, fields in pieces))
    return items["a"]["connector"] == items["b"]["connector"]


@pytest.mark.parametrize("language", GARDENS)
@pytest.mark.parametrize("tells_when", [True, False])
def test_undated_pieces_that_tell_of_no_day_need_more_in_common(newsfs, language, tells_when):
    assert gardens_meet(newsfs, language, GARDENS[language][2] * tells_when) == tells_when


@pytest.mark.parametrize("other", ["Post", "Herald"])
def test_pieces_of_one_source_need_more_in_common(newsfs, other):
    fields = {"source": "Post", "date": "2024-03-02"}, {"source": other, "date": "2024-03-02"}
    assert gardens_meet(newsfs, "en", "On Monday ", *fields) == (other != "Post")
