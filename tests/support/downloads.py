"""Three invented articles, laid out as each research database does and saved in each kind of file."""

import html
import io
import textwrap
import zipfile
from collections import namedtuple
from datetime import date

import cairo

Article = namedtuple("Article", "title source day byline paragraphs")
ARTICLES = [
    Article("Night trains return to the coast line", "Example Coast Courier", date(2024, 3, 4), "Ida Inkwell", [
        "Sleeper carriages ran along the coast on Monday for the first time in eleven years, and every berth "
        "had been sold by the weekend before.",
        "SUBJECT: a memo that the operator sent to its guards, which asks them to wake nobody before seven.",
        "Tickets for the summer go on sale next month, the operator said, with a cheaper fare for cyclists."]),
    Article("Beekeepers blame a wet spring for thin harvest", "Example Valley Echo", date(2023, 6, 18), "Otto Quill", [
        "Hives in the upper valley gave half their usual honey, after rain kept the colonies indoors through "
        "most of the blossom.",
        "Several keepers have started feeding syrup, and the autumn market may have nothing local to offer."]),
    Article("Café owner finds Roman coins under her cellar", "Example Town Gazette", date(2022, 11, 9), "Zoë Nib", [
        "Builders who were lowering a cellar floor struck a clay jar with four hundred silver coins, the county "
        "museum announced on Wednesday.",
        "Archaeologists believe that a merchant buried them, and hope to display the hoard before Christmas."]),
]
DOWNLOADER = "Pat Downloader"


class Bold(str):
    """A paragraph in bold type, which may be a link."""

    link = None


def headline(text, link=None):
    paragraph = Bold(text)
    paragraph.link = link
    return paragraph


def american(day):
    return f"{day:%B} {day.day}, {day.year} {day:%A}"


def nexis(spell=american):
    yield from [f"User Name: {DOWNLOADER}", "Date and Time: Friday, July 5, 2024 9:31:00 AM EDT", "Job Number: 4711",
                f"Documents ({len(ARTICLES)})"]
    for n, article in enumerate(ARTICLES, 1):
        yield from [f"{n}. {article.title}", "Client/Matter: -None-", "Search Terms: example", "News Timeline: 2024"]
    for n, article in enumerate(ARTICLES):
        yield headline(article.title, f"https://db.example/api/document?id=urn:contentItem:5AAA-000{n}-00&context=1")
        yield from [article.source, spell(article.day), "Final Edition", f"Copyright {article.day.year} Example Media",
                    "Section: NEWS; Pg. 4", "Length: 60 words", f"Byline: By {article.byline}", "Body",
                    *article.paragraphs, "Classification", "Language: ENGLISH", "Subject: TRAVEL (90%)",
                    "Load-Date: July 1, 2024", "End of Document"]


def lexisnexis(spell=american):
    yield from ["Download Request: Selected Items: 1-3\nTime Of Request: Friday, July 5, 2024 16:51:31",
                f"Send To:\n{DOWNLOADER}", "Terms: (example)"]
    for n, article in enumerate(ARTICLES, 1):
        yield from [f"{n} of 3 DOCUMENTS", article.source, spell(article.day) + "\nEdition 1;\nScotland",
                    headline(article.title), f"BYLINE: {article.byline}", "SECTION: NEWS; Pg. 4", "LENGTH: 60 words",
                    *article.paragraphs, "LOAD-DATE: July 1, 2024", "LANGUAGE: ENGLISH",
                    "Copyright 2024 Example Media\nAll Rights Reserved"]


def factiva_id(n):
    return f"EXMP0000{ARTICLES[n].day:%Y%m%d}ek340000{n}"


def factiva(spell=lambda day: f"{day.day} {day:%B %Y}", words="words", document="Document"):
    for n, article in enumerate(ARTICLES):
        yield from ["Local News"][:n] + [headline(article.title), article.byline, f"60 {words}", spell(article.day)]
        yield from ["08:15"][:n] + [article.source, "EXMP", "1; National", "English", "(c) 2024 Example Media"]
        yield from [*article.paragraphs, "Example Media Limited", f"{document} {factiva_id(n)}"]
    yield from ["Search Summary", f"Text example, by {DOWNLOADER}", "Timestamp 5 July 2024 9:31"]


def factiva_with_codes():
    for n, article in enumerate(ARTICLES):
        yield from ["SE News", f"HD {article.title}", f"BY By {article.byline}", "WC 60 words",
                    f"PD {article.day:%d %B %Y}", "ET 08:15", f"SN {article.source}", "SC EXMP", "LA English",
                    "CY (c) 2024 Example Media", "LP", article.paragraphs[0], "TD " + article.paragraphs[1],
                    *article.paragraphs[2:], "NS gcat : General News", "RE uk : United Kingdom",
                    "PUB Example Media", f"AN Document {factiva_id(n)}"]


def proquest():
    yield from ["_" * 60, f"Report Information from ProQuest\nJuly 05 2024 09:31\n{DOWNLOADER}"]
    for n, article in enumerate(ARTICLES):
        yield from ["_" * 60, f"Document {n + 1} of 3", article.title, f"Author: {article.byline}",
                    f"Publication info: {article.source} ; Leeds [Leeds]{article.day:%d %b %Y}: 4.",
                    "Abstract: None available.", "Links: https://library.example/find",
                    "Full text: " + "\n".join(article.paragraphs), "Subject: Travel; Food",
                    f"Title: {article.title}", f"Publication title: {article.source}; Leeds",
                    f"Publication date: {article.day:%b %d, %Y}", "Publisher: Example Media",
                    f"ProQuest document ID: 90000{n}", f"Document URL: https://db.example/docview/90000{n}",
                    "Copyright: Example Media", "Database: Example Newsstream"]
    yield from ["_" * 60, "Contact ProQuest"]


def as_text(paragraphs):
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs).encode()


def as_wrapped_text(paragraphs):
    lines = ("\n".join(textwrap.fill(line, 78) for line in paragraph.split("\n")) for paragraph in paragraphs)
    return as_text(lines).replace(b"\n", b"\r\n")


def as_html(paragraphs):
    def tag(paragraph):
        text = html.escape(paragraph).replace("\n", "<br>")
        if not isinstance(paragraph, Bold):
            return f'<p class="articleParagraph">{text}</p>'
        return f'<div><b><a href="{paragraph.link or ""}">{text}</a></b></div>'
    return f'<html><head><meta charset="utf-8"></head><body>{"".join(map(tag, paragraphs))}</body></html>'.encode()


def as_rtf(paragraphs):
    def group(paragraph):
        text = "".join(c if c.isascii() else rf"\u{ord(c)}?" for c in paragraph).replace("\n", r"\line ")
        if not isinstance(paragraph, Bold):
            return text
        return rf'{{\field{{\*\fldinst HYPERLINK "{paragraph.link or ""}"}}{{\fldrslt\b {text}}}}}'
    return (r"{\rtf1\ansi " + "".join(group(paragraph) + "\\par\n" for paragraph in paragraphs) + "}").encode()


def relationships(*links):
    rows = "".join(f'<Relationship Id="{name}" Type="http://example.org/{kind}" Target="{html.escape(target)}"'
                   + ' TargetMode="External"' * (kind == "hyperlink") + "/>" for name, kind, target in links)
    return f"<Relationships>{rows}</Relationships>"


def package(body, links=(), main="word/document.xml", members=()):
    folder, name = main.rsplit("/", 1)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", relationships(("r1", "officeDocument", "/" + main)))
        archive.writestr(main, f'<w:document xmlns:w="w" xmlns:r="r"><w:body>{body}</w:body></w:document>')
        archive.writestr(f"{folder}/_rels/{name}.rels", relationships(*links))
        for member in members:
            archive.writestr(*member)
    return out.getvalue()


def as_docx(paragraphs, **options):
    body, links = "", []
    for paragraph in paragraphs:
        text = "<w:br/>".join(f"<w:t>{html.escape(line)}</w:t>" for line in paragraph.split("\n"))
        run = f"<w:r><w:rPr>{'<w:b/>' * isinstance(paragraph, Bold)}</w:rPr>{text}</w:r>"
        if getattr(paragraph, "link", None):
            links.append((f"r{len(links)}", "hyperlink", paragraph.link))
            run = f'<w:hyperlink r:id="{links[-1][0]}">{run}</w:hyperlink>'
        body += f"<w:p>{run}</w:p>"
    return package(body, links, **options)


def as_pdf(paragraphs):
    out = io.BytesIO()
    with cairo.PDFSurface(out, 612, 792) as surface:
        pen, y = cairo.Context(surface), 100
        for paragraph in paragraphs:
            size = 14 if isinstance(paragraph, Bold) else 10
            if y > 680:
                pen.show_page()
                y = 100
            pen.set_font_size(size)
            for line in textwrap.wrap(paragraph, 90):
                pen.move_to(60, y)
                pen.show_text(line)
                y += size * 1.25
            y += 7
    return out.getvalue()


SAVERS = {"txt": as_text, "html": as_html, "rtf": as_rtf, "docx": as_docx}
