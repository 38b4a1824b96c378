"""Downloads from research databases: one item an article."""

import html

import pytest

import downloads
from downloads import ARTICLES, DOWNLOADER, SAVERS, as_docx, as_text, as_wrapped_text, factiva_id
from drops import write

IDS = {
    "nexis": [f"urn:contentItem:5AAA-000{n}-00" for n in range(3)],
    "factiva": [factiva_id(n) for n in range(3)],
    "factiva_with_codes": [factiva_id(n) for n in range(3)],
    "proquest": [f"90000{n}" for n in range(3)],
}


def read(newsfs, tmp_path, name, content):
    return newsfs.json("inspect", "--json", write(tmp_path / name, content))


def check(items, has_bodies=True):
    assert [(item["title"], item["source"], item["date"], item["byline"], item["notes"]) for item in items] == [
        (article.title, article.source, str(article.day), article.byline, []) for article in ARTICLES]
    for item, article in zip(items, ARTICLES):
        lines = [line for line in item["body" if has_bodies else "abstract"].split("\n") if line]
        assert lines == article.paragraphs[:None if has_bodies else 1]


@pytest.mark.parametrize("kind", SAVERS)
@pytest.mark.parametrize("database", ["nexis", "lexisnexis", "factiva", "factiva_with_codes", "proquest"])
def test_each_database_in_each_kind_of_file(newsfs, tmp_path, database, kind):
    items = read(newsfs, tmp_path, f"download.{kind}", SAVERS[kind](getattr(downloads, database)()))
    check(items)
    if database in IDS and (database, kind) != ("nexis", "txt"):
        assert [item["ref"] for item in items] == IDS[database]


@pytest.mark.parametrize("database", ["nexis", "factiva"])
def test_a_download_in_pdf(newsfs, tmp_path, database):
    items = read(newsfs, tmp_path, "download.pdf", downloads.as_pdf(getattr(downloads, database)()))
    assert [(item["title"], item["source"], item["date"], item["byline"], item["body"].split()) for item in items] == [
        (a.title, a.source, str(a.day), a.byline, " ".join(a.paragraphs).split()) for a in ARTICLES]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_wrapped_text_in_any_encoding(newsfs, tmp_path, encoding):
    content = as_wrapped_text(downloads.lexisnexis()).decode().encode(encoding)
    check([{**item, "notes": []} for item in read(newsfs, tmp_path, "download.TXT", content)])


@pytest.mark.parametrize("words, document, spelling", [
    ("Wörter", "Dokument",
     lambda day: f"{day.day}. {dict(Mar='März', Jun='Juni', Nov='November')[f'{day:%b}']} {day.year}"),
    ("palabras", "Documento",
     lambda day: f"{day.day} de {dict(Mar='marzo', Jun='junio', Nov='noviembre')[f'{day:%b}']} de {day.year}"),
    ("字", "文件", lambda day: f"{day.year} 年 {day.month} 月 {day.day} 日"),
])
def test_factiva_in_the_readers_language(newsfs, tmp_path, words, document, spelling):
    check(read(newsfs, tmp_path, "Factiva.docx", as_docx(downloads.factiva(spelling, words, document))))


CNKI = ["SrcDatabase-来源库", "Title-题名", "Author-作者", "Source-文献来源", "Summary-摘要", "PubTime-发表时间"]
CNKI_ROWS = [["报纸", a.title, a.byline + ";", a.source, a.paragraphs[0], str(a.day)] for a in ARTICLES]
LISTS = {
    "cnki.txt": "\n".join("".join(f"{key}: {value}\n" for key, value in zip(CNKI, row)) for row in CNKI_ROWS),
    "cnki.csv": "".join(",".join(f'"{cell}"' for cell in row) + "\r\n" for row in [CNKI, *CNKI_ROWS]),
    "cnki.xls": "<html><body><table>" + "".join(
        "<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in [CNKI, *CNKI_ROWS]
    ) + "</table></body></html>",
    "cnki.xml": "<DATA_LIST>" + "".join(
        f"<DATA><Title>{a.title}</Title><Author>{a.byline};</Author><Source>{a.source}</Source>"
        f"<PubTime>{a.day}</PubTime><Summary>{a.paragraphs[0]}</Summary></DATA>" for a in ARTICLES) + "</DATA_LIST>",
    "proquest.csv": "Title,Abstract,StoreId,Authors,publisher,pubdate,pubtitle\n" + "".join(
        f'{a.title},"{a.paragraphs[0]}",{n},{a.byline},Example Media,"{a.day:%b %d, %Y}",{a.source}\n'
        for n, a in enumerate(ARTICLES)),
    "list.ris": "".join(f"TY  - NEWS\nT1  - {a.title}\nAU  - {a.byline}\nJF  - {a.source}\nPY  - {a.day.year}\n"
                        f"DA  - {a.day:%Y/%m/%d/}\nAB  - {a.paragraphs[0]}\nER  - \n\n" for a in ARTICLES),
    "refworks.txt": "".join(f"RT Newspaper Article\nSR 1\nA1 {a.byline};\nT1 {a.title}\nJF {a.source}\nFD {a.day}\n"
                            f"AB {a.paragraphs[0]}\nDS CNKI\n\n" for a in ARTICLES),
    "endnote.txt": "".join(f"%0 Newspaper Article\n%A {a.byline}\n%T {a.title}\n%J {a.source}\n%8 {a.day}\n"
                           f"%X {a.paragraphs[0]}\n%W CNKI\n\n" for a in ARTICLES),
    "list.net": "".join(f"{{Reference Type}}: Newspaper Article\n{{Title}}: {a.title}\n{{Author}}: {a.byline};\n"
                        f"{{Secondary Title}}: {a.source}\n{{Date}}: {a.day}\n{{Abstract}}: {a.paragraphs[0]}\n\n"
                        for a in ARTICLES),
}


@pytest.mark.parametrize("name", LISTS)
def test_lists_of_abstracts(newsfs, tmp_path, name):
    check(read(newsfs, tmp_path, name, LISTS[name]), has_bodies=False)


def tagged(tag, paragraphs):
    return "".join(f"<{tag}>{paragraph}</{tag}>" for paragraph in paragraphs)


def test_factiva_xml(newsfs, tmp_path):
    items = read(newsfs, tmp_path, "Factiva.xml", "<PPSResponse>" + "".join(
        f"<ppsarticle><article><accessionNo>{factiva_id(n)}</accessionNo><byline>By {a.byline}</byline>"
        f"<headline><paragraph><hlt>{a.title[:3]}</hlt>{a.title[3:]}</paragraph></headline>"
        f"<leadParagraph>{tagged('paragraph', a.paragraphs[:1])}</leadParagraph><sourceName>{a.source}</sourceName>"
        f"<publicationDate><date>{a.day}</date></publicationDate>"
        f"<tailParagraphs>{tagged('paragraph', a.paragraphs[1:])}</tailParagraphs></article></ppsarticle>"
        for n, a in enumerate(ARTICLES)) + "</PPSResponse>")
    check(items)
    assert [item["ref"] for item in items] == IDS["factiva"]


def test_proquest_xml(newsfs, tmp_path):
    check([read(newsfs, tmp_path, "record.xml", (
        f"<RECORD><GOID>{n}</GOID><Obj><TitleAtt><Title>{a.title}</Title></TitleAtt><NumericDate>{a.day}</NumericDate>"
        f"<Author><OriginalForm>{a.byline}</OriginalForm></Author></Obj>"
        f"<TextInfo><Text>{html.escape(tagged('p', a.paragraphs))}</Text></TextInfo>"
        f"<DFS><PubFrosting><Title>{a.source}</Title></PubFrosting></DFS></RECORD>"))[0]
        for n, a in enumerate(ARTICLES)])


def test_reuters_sgml(newsfs, tmp_path):
    full, brief = read(newsfs, tmp_path, "reut2-000.sgm", """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" OLDID="5544" NEWID="1">
<DATE>26-FEB-1987 15:01:01.79</DATE>
<TOPICS><D>honey</D></TOPICS><UNKNOWN>&#5;&#5;&#5;C T f0704&#31;reute</UNKNOWN>
<TEXT>&#2;
<TITLE>HONEY CROP FALLS, SAYS &lt;HIVE></TITLE>
<DATELINE>    LEEDS, Feb 26 - </DATELINE><BODY>Hives in the upper valley gave half of their
usual honey after rain kept the colonies indoors through the
blossom, keepers said.
    Several have started feeding syrup to the bees that are
left.
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS TOPICS="NO" OLDID="5545" NEWID="2">
<DATE> 2-MAR-1987 09:00:00.10</DATE>
<TEXT TYPE="BRIEF">&#2;
******<TITLE>NIGHT TRAINS TO RETURN
</TITLE>Blah blah blah.
&#3;</TEXT>
</REUTERS>
""")
    assert [(item["ref"], item["title"], item["source"], item["date"]) for item in (full, brief)] == [
        ("1", "HONEY CROP FALLS, SAYS <HIVE>", "Reuters", "1987-02-26"),
        ("2", "NIGHT TRAINS TO RETURN", "Reuters", "1987-03-02")]
    assert full["body"] == ("LEEDS, Feb 26 - Hives in the upper valley gave half of their usual honey after rain kept "
                            "the colonies indoors through the blossom, keepers said.\n\n"
                            "Several have started feeding syrup to the bees that are left.")
    assert brief["body"] == ""


def test_an_original_holds_only_its_own_article(newsfs, tmp_path):
    path = write(tmp_path / "Files(3).DOCX", as_docx(downloads.nexis()))
    assert "3 new items" in newsfs.run("add", path).stdout
    assert "3 already stored" in newsfs.run("add", path).stdout
    assert newsfs.search("Downloader") == []
    with newsfs.mounted(tmp_path / "mount") as mount:
        originals = {item["title"]: (mount / "item" / item["id"] / "original.txt").read_text()
                     for item in newsfs.search()}
    for title, original in originals.items():
        assert [article.title for article in ARTICLES if article.paragraphs[0] in original] == [title]
        assert DOWNLOADER not in original
    check([read(newsfs, tmp_path, "original.txt", originals[article.title])[0] for article in ARTICLES])


def test_a_cover_sheet_alone_is_no_news(newsfs, tmp_path):
    path = write(tmp_path / "Files(3)_doclist.docx", as_docx(list(downloads.nexis())[:16]))
    assert "cover sheet" in newsfs.run("add", path, status=1).stderr


def test_what_is_not_as_usual_is_kept_with_a_note(newsfs, tmp_path):
    paragraphs = list(downloads.factiva())[:-5]
    paragraphs.remove("60 words")
    first, second, cut = read(newsfs, tmp_path, "Factiva.txt", as_text(paragraphs))
    assert ARTICLES[0].paragraphs[2] in first["body"] and "not laid out" in first["notes"][0]
    assert (second["title"], second["notes"]) == (ARTICLES[1].title, [])
    assert cut["title"] == ARTICLES[2].title and "breaks off" in cut["notes"][0]


def test_text_around_a_pasted_article_is_kept(newsfs, tmp_path):
    essay = ["On sleeping in trains", ARTICLES[1].paragraphs[0], ARTICLES[2].paragraphs[0]]
    items = read(newsfs, tmp_path, "essay.docx", as_docx(essay + list(downloads.factiva())[:14]))
    assert [item["title"] for item in items] == [essay[0], ARTICLES[0].title]
    assert items[0]["body"] == "\n\n".join(essay[1:])


def test_a_story_that_names_the_marks_is_one_story(newsfs, tmp_path):
    text = as_text(["Clerk loses last page", *ARTICLES[0].paragraphs, "End of Document", "LOAD-DATE: never"])
    (item,) = read(newsfs, tmp_path, "story.txt", text)
    assert item["title"] == "Clerk loses last page" and item["body"].endswith("LOAD-DATE: never")


def test_a_year_in_the_first_headline_is_not_its_date(newsfs, tmp_path):
    paragraphs = [line.replace(ARTICLES[0].title, "Trains of 2024 return") for line in downloads.nexis()]
    first = read(newsfs, tmp_path, "Files.docx", as_docx(paragraphs))[0]
    assert (first["title"], first["date"]) == ("Trains of 2024 return", "2024-03-04")


def test_factivas_codes_in_a_table(newsfs, tmp_path):
    def rows(n, a):
        yield from [("HD", a.title), ("BY", a.byline), ("WC", "60 mots"), ("PD", f"{a.day:%d %B %Y}"), ("SN", a.source)]
        yield "<p>LP</p>", '<p class="articleParagraph">AN OLD line reopens.</p>'
        yield "<p>TD</p>", tagged("p", a.paragraphs)
        yield from [("<br>NS", "<br>gcat : General News"), ("<br>AN", f"<br>Document {factiva_id(n)}")]
    tables = ("".join(f"<tr><td><b>{code}</b>&nbsp;</td><td>{value}</td></tr>" for code, value in rows(n, a))
              for n, a in enumerate(ARTICLES))
    items = read(newsfs, tmp_path, "Factiva.html", f"<html><h1>Factiva</h1>{tagged('table', tables)}</html>")
    assert all(item["body"].startswith("AN OLD line reopens.") for item in items)
    check([{**item, "body": item["body"].split("\n", 1)[1]} for item in items])


def test_proquest_with_its_details_below_the_text(newsfs, tmp_path):
    paragraphs = ["TABLE OF CONTENTS", *(f"{n}. {a.title}" for n, a in enumerate(ARTICLES))]
    for n, a in enumerate(ARTICLES):
        paragraphs += [a.title, f"{a.byline} . {a.source} ; Leeds {a.day:%d %b %Y}: 4.", "ProQuest document link",
                       "ABSTRACT (ENGLISH)", "In short.", "FULL TEXT", *a.paragraphs, "DETAILS", "Subject:", "Travel",
                       "Author:", a.byline, "Publication title:", f"{a.source}; Leeds", "Publication date:",
                       f"{a.day:%b %d, %Y}", "ProQuest document ID:", f"90000{n}", "Database:", "Example Newsstream",
                       "LINKS", "Find it in the library"]
    items = read(newsfs, tmp_path, "ProQuestDocuments.docx", as_docx(paragraphs))
    check(items)
    assert [(item["ref"], item["abstract"]) for item in items] == [(ref, "In short.") for ref in IDS["proquest"]]
