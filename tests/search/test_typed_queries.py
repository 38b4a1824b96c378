"""Queries as people type them: unspaced Chinese, names, wrong keys, misspellings, and page furniture."""

import pytest

from driver import Newsfs

FURNITURE = ["Share on Facebook", "Click to share on Facebook (Opens in new window)", "Facebook Twitter Pinterest",
             "Like us on Facebook.", "She edits the page. Follow her on Twitter @quill and Facebook.",
             "For more, follow Ada Quill on Facebook.", "Share this: Twitter\nFacebook\nEmail",
             "分享到：微博 微信", "欢迎关注“山城事”的微信公众号"]
NEWS = ["Share prices at Facebook fell.", "Like Facebook, the firm sells ads.", "She shared it on Facebook.",
        "Millions follow the singer on Facebook.", "Facebook, Twitter and Reddit were fined.",
        "“Share this on Facebook,” the leaflet said.", "他在微博上发文，引发关注。"]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    newsfs = Newsfs(tmp_path_factory.mktemp("typed") / "store")
    newsfs.add_rows(
        dict(id="whole", title="简讯", body="记者获悉，港口火灾调查报告已经送出。", date="2020-01-01", stars=1),
        dict(id="apart", title="港口发生火灾，调查报告公布", body="报告说，火灾起于港口仓库，调查仍在继续。", stars=5),
        dict(id="other", title="港口扩建", body="新的码头年底完工。"),
        dict(id="zh", title="渡轮停航", body="香港今天有大雾，多条航线暂停。", places=["Hong Kong"]),
        dict(id="en", title="Ferries halted", body="Fog closed the harbour of Hong Kong at 10:30.",
             places=["Hong Kong"]),
        dict(id="bird", title="Opinion: Roast turkey", body="See https://example.org/roast or mailto:cook@example.org"),
        dict(id="tr", title="土耳其举行选举", body="土耳其选民今天投票。", places=["Turkey"]),
        dict(id="name", title="Talks", abstract="Talks go on.", people=["Vladimir Putin"],
             body="Nothing was agreed. " * 20 + "Later Putin met Mr Quillfeather and Ms Marlowe."),
    )
    return newsfs


def refs(newsfs, query):
    return [item["ref"] for item in newsfs.search(query)]


def test_a_rare_run_is_cut_into_words_and_comes_first(archive):
    assert refs(archive, "港口火灾调查报告") == ["whole", "apart"]
    assert sorted(refs(archive, "港口的火灾报告")) == ["apart", "whole"]
    assert refs(archive, '"港口火灾调查报告"') == ["whole"]
    assert refs(archive, "港口 -港口火灾调查报告") == ["other"]


def test_a_common_run_stays_whole(tmp_path):
    newsfs = Newsfs(tmp_path / "store")
    newsfs.add_rows(dict(id="apart", title="港口发生火灾", body="火灾起于港口仓库。"),
                    *(dict(id=str(n), title=f"第{n}号", body=f"港口火灾 a{n} b{n} c{n} d{n}") for n in range(20)))
    assert sorted(refs(newsfs, "港口火灾")) == sorted(map(str, range(20)))
    assert refs(newsfs, "港口火灾 仓库") == []


@pytest.mark.parametrize("query, wanted", [
    ("Hong Kong", "en zh"), ("香港", "en zh"), ("hong kong 大雾", "zh"), ("香港 NEAR/5 harbour", "en"),
    ('"Hong Kong"', "en"), ('"香港"', "zh"), ("=香港", "zh"), ("土耳其", "tr"), ("普京", "name"),
])
def test_names_are_found_in_either_language(archive, query, wanted):
    assert sorted(refs(archive, query)) == wanted.split()


@pytest.mark.parametrize("query", ["普京", "person:普京"])
def test_the_snippet_shows_the_name(archive, query):
    assert "Later Putin met" in archive.run("search", query).stdout


@pytest.mark.parametrize("query, nearest", [("sorce:BBC", "source"), ("Sorce:BBC", "source"), ("cat:x", "category"),
                                            ("fog -tilte:(a OR b)", "title"), ("地方:北京", "地点")])
def test_an_unknown_key_names_the_nearest(archive, query, nearest):
    assert f"The nearest is {nearest}:" in archive.run("search", query, status=2).stderr


@pytest.mark.parametrize("query, wanted", [
    ("https://example.org/roast", "bird"), ("mailto:cook@example.org", "bird"), ("Opinion: Roast", "bird"),
    ("opinion: roast", "bird"), ("Opinion:Roast", "bird"), ("10:30", "en"), ("简讯：记者", "whole"),
    ('"roast:turkey"', "bird"),
])
def test_other_colons_are_text(archive, query, wanted):
    assert refs(archive, query) == [wanted]


def test_page_furniture_matches_nothing(tmp_path):
    newsfs = Newsfs(tmp_path / "store")
    texts = FURNITURE + NEWS
    items = newsfs.add_rows(*(dict(id=str(n), title=f"Note n{n}", body=f"Line a{n} b{n} c{n} d{n} e{n}.\n{text}")
                              for n, text in enumerate(texts)))
    assert len(items) == len(texts)
    for query in "Facebook OR 微博 OR 微信", "facebook* OR (微 NEAR/1 博) OR (微 NEAR/1 信)":
        assert sorted(texts[int(ref)] for ref in refs(newsfs, query)) == sorted(NEWS)
    assert refs(newsfs, "edits the page") == ["4"]


def test_a_query_that_would_read_too_much_is_refused(tmp_path):
    newsfs = Newsfs(tmp_path / "store")
    newsfs.add_rows(dict(id="a", title="Stock list", body=" ".join(f"item{n}" for n in range(5000))))
    assert refs(newsfs, "item*") == ["a"]
    assert "too broad" in newsfs.run("search", " OR ".join(["item*"] * 400), status=2).stderr


def test_reading_texts_counts_towards_the_limit(tmp_path):
    newsfs = Newsfs(tmp_path / "store")
    newsfs.add_rows(*(dict(id=str(n), title=f"n{n}", body=f"山 a{n} b{n} c{n} 水") for n in range(1500)))
    assert len(refs(newsfs, "山 NEAR/9 水")) == 1500
    assert "too broad" in newsfs.run("search", " OR ".join(["(山 NEAR/1 水)"] * 150), status=2).stderr
