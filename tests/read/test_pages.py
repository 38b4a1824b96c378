"""Web pages as sites really mark them up. All the text is invented."""

import io
import zipfile

import pytest

from driver import Newsfs
from drops import write

HEADLINE = "Harbour ferry returns after winter repairs"
LINES = [f"Passengers on crossing {n} said that the boat felt steadier than before, although some of them missed "
         "the noise of the old engines and the wooden benches." for n in range(14)]
MENU = "<ul>" + "".join(f"<li><a href='/{n}'>Section number {n}</a></li>" for n in range(9)) + "</ul>"
RAIL = "<h3>Most read</h3>" + "".join(
    f"<div><a href='/{n}'>Council argues over the price of parking for day {n}</a></div>" for n in range(30))

TITLE_ZH = "百年石桥修缮工程在成都通过验收"
TEXT_ZH = ["成都一座百年石桥经过八个月修缮，昨天重新向行人开放。", "桥面石板全部按原样铺回，桥墩加装了监测设备。"]
MENU_ZH = "<div>" + "".join(f"<div><a href='/{n}'>栏目{n}</a></div>" for n in range(9)) + "</div>"
DATELINE_ZH = "<div class=info>发布时间：2024-03-04 来源：示例日报 浏览次数：52</div>"
NOTICE_ZH = ("凡本网注明来源为示例网的所有作品，均为本网合法拥有版权或有权使用的作品，未经本网授权不得利用其它方式使用上述作品。"
             "已经本网授权使用作品的，应在授权范围内使用，违反上述声明者，本网将追究其相关法律责任。")
ABOUT_ZH = "示例文物学会成立于一九八五年，是由全市文物工作者自愿结成的学术团体，现有会员六百余人，下设古建筑、考古和博物馆三个专业委员会，每年举办年会一次。"


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def page(body, title=HEADLINE + " | Example Post", head=""):
    return f"<!DOCTYPE html><html><meta charset=utf-8><title>{title}</title>{head}<body>{body}</body></html>"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Newsfs(tmp_path_factory.mktemp("pages") / "store")


@pytest.fixture
def read(shared, tmp_path):
    def inspect(content, name="page.html"):
        item, = shared.json("inspect", "--json", write(tmp_path / name, content))
        return {**item, "lines": [line for line in item["body"].split("\n") if line]}

    return inspect


LEAD, REST = paragraphs(LINES[:2]), paragraphs(LINES[2:])
MOST, END = paragraphs(LINES[:-2]), paragraphs(LINES[-2:])
PARTED = {
    "lead before a wrapper": f"<div class=entry>{LEAD}<div class=adPosition></div><div class=fold>{REST}</div></div>",
    "one paragraph before a named body": f"{paragraphs(LINES[:1])}<div class=story-body>{paragraphs(LINES[1:])}</div>",
    "hidden rest": f"<div>{MOST}<a href=#>Read more</a><div id=more style='display:none'>{END}</div></div>",
    "rest named read more": f"<div>{MOST}<div class=readmore>{END}</div></div>",
    "rest named for its advert": f"<div>{MOST}<div class=ad>Advertisement</div><div class=below-ad>{END}</div></div>",
    "rows with a rail": f"<div class=row><div class=copy>{MOST}</div><div class=col>{RAIL}</div></div>"
                        f"<div class='row last'><div class=copy>{END}</div></div>",
    "rail within": f"<div>{MOST}<aside>{RAIL}</aside>{END}</div>",
    "unnamed rail within": f"<div><div>{MOST}</div><div>{RAIL}</div>{END}</div>",
    "sections with no names": f"<section>{MOST}</section><div>{RAIL}</div><section>{END}</section>",
    "parts with other names": f"<div class=top>{MOST}</div><div class=ad-slot></div><div class=bottom>{END}</div>",
    "advert over a last paragraph": f"<div class=part>{paragraphs(LINES[:-1])}</div><div class=part><div class=ad>"
                                    f"<a href=/x>Buy a new car while stocks last</a></div><p>{LINES[-1]}</p></div>",
}


@pytest.mark.parametrize("text", PARTED.values(), ids=PARTED.keys())
def test_no_paragraph_is_lost_where_the_text_is_parted(read, text):
    after = "<div><p>The Example Post has been the paper of the harbour and its people since 1890.</p></div>"
    assert read(page(f"{MENU}<article><h1>{HEADLINE}</h1>{text}</article>{MENU}{after}"))["lines"] == LINES


def test_the_next_story_on_a_page_is_not_a_part(read):
    story = "<div class=story><h1>{}</h1><div class=copy>{}</div></div>"
    other = paragraphs(["The council argued for three hours about parking, and then put the vote off until May."] * 3)
    both = story.format(HEADLINE, LEAD + REST) + story.format("Parking vote put off", other)
    assert read(page(both))["lines"] == LINES


POST = "Welcome back, old friend, the river was quiet without you."


@pytest.mark.parametrize("embed", [
    f"<div class=tweet><a href=/s><div class=tweet-header>Ferries</div><span class=tweet-text>{POST}</span></a></div>",
    f"<figure><div class=social-embed><blockquote class=twitter-tweet><p>{POST}</p></blockquote></div></figure>",
    f"<figure><table><tr><td>{POST}</td></tr></table><figcaption>A caption.</figcaption></figure>",
])
def test_quoted_posts_and_tables_are_text(read, embed):
    assert read(page(f"<h1>{HEADLINE}</h1><div>{LEAD}{embed}{REST}</div>"))["lines"] == [*LINES[:2], POST, *LINES[2:]]


OTHERS_ZH = MENU_ZH + paragraphs([ABOUT_ZH] * 6)
BRIEFS = {
    "longer notice": f"<div>{paragraphs(TEXT_ZH)}</div><div><p>{NOTICE_ZH}</p></div>",
    "notice within": f"<div>{paragraphs([*TEXT_ZH, NOTICE_ZH])}</div>",
    "prose after the editor": f"<div>{paragraphs(TEXT_ZH)}</div><div>责任编辑：王芳</div>"
                              f"<div class=box><p>{ABOUT_ZH}</p></div>",
    "prose after links": f"<div>{paragraphs(TEXT_ZH)}</div>{MENU_ZH}<div class=box><p>{ABOUT_ZH}</p></div>",
    "named by its system": f"<div class=TRS_Editor>{paragraphs(TEXT_ZH)}</div></div><div>{OTHERS_ZH}",
    "box straight after": f"<div class=txt>{paragraphs(TEXT_ZH)}</div>"
                          f"<div class=box><h3>关于学会</h3><p>{ABOUT_ZH}</p></div>",
    "named for printing": f"<div id=print>{paragraphs(TEXT_ZH)}</div></div><div>{OTHERS_ZH}",
    "line breaks": f"<div class=txt>{'<br>'.join(TEXT_ZH)}</div><div>上一篇：<a href=/a>学会召开年会</a></div>"
                   f"<p>{ABOUT_ZH}</p>",
    "a div a paragraph": "<div>" + "".join(f"<div>{line}</div>" for line in TEXT_ZH) + f"</div>"
                         f"{MENU_ZH}<div>{ABOUT_ZH}</div>",
    "link after the text": f"<div><p>{TEXT_ZH[0]}</p><p>{TEXT_ZH[1]}<a href=/>返回首页，查看更多</a></p></div>",
    }


@pytest.mark.parametrize("title", [TITLE_ZH + "_示例网", "新闻动态--示例文物学会官网", "示例文物学会"])
@pytest.mark.parametrize("text", BRIEFS.values(), ids=BRIEFS.keys())
def test_a_short_chinese_article_is_not_outweighed(read, text, title):
    top = f"<div><h2>示例文物学会</h2></div>{MENU_ZH}"
    item = read(page(f"<form>{top}<div><h5>{TITLE_ZH}</h5>{DATELINE_ZH}{text}</div></form>", title))
    assert (item["title"], item["date"], item["lines"]) == (TITLE_ZH, "2024-03-04", TEXT_ZH)


@pytest.mark.parametrize("lines", [
    ["成都一座百年石桥经过八个月修缮，昨天重新向行人开放", "桥面石板全部按原样铺回，桥墩还加装了监测设备"],
    ["好消息", "百年石桥修好了", "明天起", "市民可以步行过桥", "开放时间为早六点至晚十点"],
    ["石桥今日重新开放。"],
    ["警方提醒，未经许可不得在桥上摆摊，建议使用公共交通前往，也不要扫描陌生人的二维码。"],
])
def test_chinese_text_with_few_full_stops_or_with_the_words_of_a_notice(read, lines):
    assert read(page(f"{MENU_ZH}<div><h1>{TITLE_ZH}</h1>{DATELINE_ZH}<div class=txt>{paragraphs(lines)}</div></div>"
                     f"{MENU_ZH}<div><p>{ABOUT_ZH}</p></div>", TITLE_ZH))["lines"] == lines


@pytest.mark.parametrize("name", ["summary", "a1"])
def test_a_summary_does_not_replace_the_brief_under_it(read, name):
    text = f"<div><h1>{TITLE_ZH}</h1>{DATELINE_ZH}<p class={name}>{ABOUT_ZH}</p><div>{paragraphs(TEXT_ZH)}</div>"
    assert read(page(f"{text}{MENU_ZH}</div>", TITLE_ZH))["lines"][-2:] == TEXT_ZH


@pytest.mark.parametrize("before, date", [
    ("<header><div>Friday, July 5, 2024</div></header>", None),
    ("<div class=today>Friday, July 5, 2024</div>", None),
    ("<div>今天是2024年7月5日 星期五</div>", None),
    ("<div><div>July 5, 2024</div><div><a href=/>Home</a></div><div><a href=/w>World</a></div></div>", None),
    ("<h2 class=date-header>Monday, March 4, 2024</h2>", "2024-03-04"),
])
def test_a_mastheads_date_is_not_the_storys(read, before, date):
    assert read(page(f"{before}<div><h1>{HEADLINE}</h1>{LEAD}</div>"))["date"] == date


def test_a_date_in_the_articles_own_header_or_footer_counts(read):
    for article in (f"<header>March 4, 2024</header><h1>{HEADLINE}</h1>{LEAD}",
                    f"<h1>{HEADLINE}</h1>{LEAD}<footer>March 4, 2024</footer>"):
        assert read(page(f"<header>July 5, 2024</header><article>{article}</article>"))["date"] == "2024-03-04"
    assert read(page(f"<article><h1>{HEADLINE}</h1>{LEAD}</article><footer>July 5, 2024</footer>"))["date"] is None


@pytest.mark.parametrize("title, body, reason", [
    ("Just a moment...", "<h1>news.example</h1><p>The site has to look at your connection first.</p>", "bot check"),
    ("news.example", "<p>Press and hold to confirm that you are a human.</p>", "bot check"),
    ("news.example", "<p>Einen Augenblick, bitte.</p><form action='/?__cf_chl_f_tk=x'></form>", "bot check"),
    ("", "<h2>环境异常</h2><p>当前环境异常，完成验证后即可继续访问。</p>", "bot check"),
    ("Page not found | Example Post", "<p>The page that you asked for has been moved or taken down.</p>", "error page"),
])
def test_a_bot_check_is_not_a_story(shared, tmp_path, title, body, reason):
    assert reason in shared.run("inspect", write(tmp_path / "a.html", page(body, title)), status=1).stderr


def test_a_story_about_bot_checks_is_one(read):
    line = "Readers are asked to prove that you are human more often than ever, a study of news sites has found."
    story = f"<h1>Just a moment</h1><time>March 4, 2024</time><p>{line}</p>"
    assert read(page(story, "Just a moment"))["lines"] == [line]
    assert read(page(LEAD, "Access denied to aid convoy"))["lines"] == LINES[:2]
    guarded = f"<script src='//a.awswaf.com/challenge.js'></script>{MENU * 3}<div>{LEAD}</div>"
    assert read(page(guarded))["lines"] == LINES[:2]


@pytest.mark.parametrize("account, script", [
    ("<a id=js_name href=#> 示例晚报 </a>", 'var ct = "1709488800";'),
    ("", 'var nickname = htmlDecode("示例晚报");\nvar create_time = "1709488800" * 1;'),
])
def test_wechat_gives_the_account_and_the_day_in_china(read, account, script):
    item = read(page(f"<h1>{TITLE_ZH}</h1>{account}<em id=publish_time>昨天</em>"
                     f"<div class=rich_media_content id=js_content>{paragraphs(TEXT_ZH)}</div>"
                     f"<script>{script}</script>", TITLE_ZH,
                     "<meta property=og:site_name content=微信公众平台>"))
    assert (item["source"], item["time"], item["lines"]) == ("示例晚报", "2024-03-04T02:00:00+08:00", TEXT_ZH)


SAVED = "<!--\n Page saved with SingleFile \n url: https://news.example/ferry \n saved date: Fri Jul 05 2024\n-->"


@pytest.mark.parametrize("offsets", [None, "from the zip", "from the file"])
def test_singlefile(read, shared, tmp_path, offsets):
    inner = f"<title>{TITLE_ZH}</title><h1>{TITLE_ZH}</h1>{paragraphs(TEXT_ZH)}<p class=sf-hidden>{TEXT_ZH[0]}</p>"
    content = f"<!DOCTYPE html><html>{SAVED}<meta charset=utf-8>{inner}".encode()
    if offsets:
        outer = f"<!DOCTYPE html><html data-sfz>{SAVED}<meta charset=windows-1252><body>Please wait.<!--".encode()
        packed = io.BytesIO(outer if offsets == "from the file" else b"")
        with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("frames/0/index.html", LEAD)
            archive.writestr("index.html", inner)
        content = outer + packed.getvalue().removeprefix(outer) + b"--></body></html>"
        assert "cut short" in shared.run("inspect", write(tmp_path / "cut.html", content[:-60]), status=1).stderr
    item = read(content)
    assert (item["url"], item["source"], item["date"]) == ("https://news.example/ferry", "news.example", None)
    assert item["lines"] == TEXT_ZH
