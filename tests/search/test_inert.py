"""A story's text arrives inert through templates, and a query's cost is bounded."""

import pytest

from stories import flood


@pytest.mark.parametrize("template, fields, wanted", [
    ('<a href="{url}">x</a>', {"url": "javascript:alert(1)"}, '<a href="">x</a>'),
    ('<a href="{url}">x</a>', {"url": "https://daily.example/?a&b"}, '<a href="https://daily.example/?a&amp;b">x</a>'),
    ("Read <a href='{title}'>{title}</a>", {"title": "JavaScript:<b>"}, "Read <a href=''>JavaScript:&lt;b&gt;</a>"),
    ("<p title={title}>{title}</p>", {"title": "a onclick=b"}, "<p title=a&#32;onclick=b>a onclick=b</p>"),
    ("[{title}]({url})", {"title": "Update: dry", "url": "data:text/html,a"}, "[Update: dry]()"),
    ("{title}, {source}", {"title": "=1+1", "source": "@Post"}, "'=1+1, '@Post"),
    ("{date} | {title}", {"title": "Dry,=1+1"}, "2024-03-02 | Dry,'=1+1"),
    ("{title} ({date})", {"title": "-5 degrees"}, "-5 degrees (2024-03-02)"),
])
def test_addresses_and_formulas_arrive_inert(newsfs, template, fields, wanted):
    newsfs.run("subscribe", "add", "all", "", "--template", template)
    newsfs.add_rows(flood(**fields))
    assert newsfs.run("subscribe", "new", "all").stdout == wanted + "\n"


@pytest.mark.parametrize("form", ["s* OR ", "(s* a) OR ", "-title:sc* ", "s*-"])
def test_a_query_of_many_short_prefixes_is_refused(newsfs, form):
    newsfs.add_rows(flood())
    assert "at most 32" in newsfs.run("search", "--", form * 300 + "levee", status=2).stderr


def test_long_prefixes_are_not_counted(newsfs):
    newsfs.add_rows(flood())
    assert len(newsfs.search("s* OR " * 32 + "econ* OR " * 300 + "levee")) == 1
