"""PDFs as typesetters and libraries make them."""

import ctypes.util
import textwrap

import cairo
import pytest

REST = ("boarded the old harbour ferry again on Monday after four months in dry dock, where its hull and both "
        "engines were rebuilt by a yard that has looked after the boat since it was launched.")
FOOTER = "Reproduced by the Example Library. Further copying needs the permission of the owner."


def put(pen, x, y, size, *lines):
    pen.select_font_face("WenQuanYi Micro Hei")
    pen.set_font_size(size)
    for number, line in enumerate(lines):
        pen.move_to(x, y + number * size * 1.3)
        pen.show_text(line)


def read(newsfs, path, draw):
    with cairo.PDFSurface(str(path), 420, 300) as surface:
        draw(cairo.Context(surface))
    return newsfs.json("inspect", "--json", path)[0]


@pytest.mark.parametrize("cap, text, opening", [
    ("P", f"assengers {REST}", "Passengers boarded"),
    ("A", f"crowd {REST}", "A crowd boarded"),
    ("A", f"mericans {REST}", "Americans boarded"),
    ("I", f"slanders {REST}", "Islanders boarded"),
    ("I", REST, "I boarded"),
    ("“W", f"e {REST}", "“We boarded"),
    ("重", "庆市今天上午发生地震，多个区县震感明显，当地政府已经启动应急预案，目前没有人员伤亡的报告，救援队伍正在赶往震中地区。", "重庆市"),
])
@pytest.mark.parametrize("rows", [2, 3])
def test_a_drop_cap_opens_its_paragraph(newsfs, tmp_path, cap, text, opening, rows):
    width = 48 if text.isascii() else 18
    lines = textwrap.wrap(text, width - 2 * rows + 1)[:rows]
    lines += textwrap.wrap(text.split(lines[-1], 1)[1].strip(), width)

    def draw(pen):
        put(pen, 40, 60, 18, "Harbour ferry returns")
        put(pen, 40, 100 + 13 * (rows - 1), 15 * rows, cap)
        indent = pen.get_current_point()[0] + 3
        put(pen, indent, 100, 10, *lines[:rows])
        put(pen, 40, 100 + 13 * rows, 10, *lines[rows:])

    item = read(newsfs, tmp_path / "a.pdf", draw)
    assert item["title"] == "Harbour ferry returns"
    assert item["body"].startswith(opening) and item["body"].endswith(text[len(lines[0]):].strip())


def test_radicals_become_the_characters_that_they_stand_for(newsfs, tmp_path):
    def draw(pen):
        pen.select_font_face("WenQuanYi Micro Hei")
        glyphs, clusters, flags = pen.get_scaled_font().text_to_glyphs(40, 100, "长江西岸的居民看见一条龙门船。")
        # The glyphs are right, and the text that the font gives for them is not.
        pen.show_text_glyphs("\u2ed3江\u2ec4岸的居\u2ea0看\u2ec5\u2f00条\u2ef0\u2ed4船。", glyphs, clusters, flags)

    item = read(newsfs, tmp_path / "a.pdf", draw)
    assert "长江西岸的居民看见一条龙门船" in item["title"] + (item["body"] or "")


def paint(pen, draw):
    image = cairo.ImageSurface(cairo.FORMAT_RGB24, 420 * 3, 240 * 3)
    brush = cairo.Context(image)
    brush.set_source_rgb(1, 1, 1)
    brush.paint()
    brush.set_source_rgb(0, 0, 0)
    brush.scale(3, 3)
    draw(brush)
    pen.save()
    pen.scale(1 / 3, 1 / 3)
    pen.set_source_surface(image)
    pen.paint()
    pen.restore()


@pytest.mark.skipif(not ctypes.util.find_library("tesseract"), reason="tesseract is not installed")
@pytest.mark.parametrize("stamp_at", [20, 285])
def test_a_scan_with_a_stamp_of_real_text_is_read_by_ocr(newsfs, tmp_path, stamp_at):
    def story(brush):
        put(brush, 40, 80, 18, "Harbour ferry returns")
        put(brush, 40, 110, 11, *textwrap.wrap(f"Passengers {REST}", 56))

    def draw(pen):
        paint(pen, story)
        put(pen, 30, stamp_at, 8, FOOTER)

    newsfs.run("config", "set", "ocr.languages", "eng")
    item = read(newsfs, tmp_path / "a.pdf", draw)
    assert (item["title"], item["body"]) == ("Harbour ferry returns", f"Passengers {REST}")
    assert item["notes"] == ["read by OCR"]


@pytest.mark.skipif(not ctypes.util.find_library("tesseract"), reason="tesseract is not installed")
def test_the_caption_of_a_photo_is_no_stamp(newsfs, tmp_path):
    def draw(pen):
        paint(pen, lambda brush: (brush.rectangle(50, 50, 300, 150), brush.fill()))
        put(pen, 30, 285, 8, FOOTER)

    newsfs.run("config", "set", "ocr.languages", "eng")
    item = read(newsfs, tmp_path / "a.pdf", draw)
    assert (item["title"], item["notes"]) == (FOOTER, [])
