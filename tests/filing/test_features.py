"""Feature strings and their table."""

import socket

from stories import bank, chess, flood


def fields(feature):
    raw = feature[:-12].encode("gb18030")
    assert len(raw) == 58
    return [part.decode("gb18030") for part in (raw[:8], raw[8:28], raw[28:38], raw[38:])]


def test_fields_are_cut_at_a_whole_character_and_padded(newsfs):
    newsfs.run("config", "set", "language", "zh")
    item = newsfs.add_rows(bank(people=["A欧阳长风雨"], places=["重庆"], event="降准", stars=4))["bank"]
    body, abstract = item["feature"]["body"], item["feature"]["abstract"]
    assert fields(body) == fields(abstract) == ["20240304", "重庆" + "#" * 16, "A欧阳长风#", "降准" + "#" * 16]
    assert (abstract[-12:-10], body[-12:-10], body[-10:-1]) == ("10", "01", item["connector"] + "4")

    bits = body[:-12].encode("gb18030") + bytes([1, 4]) + bytes.fromhex(item["connector"])
    assert int.from_bytes(bits, "big").bit_count() % 2 == int(body[-1])


def test_the_table_is_sorted_and_narrows_by_prefix(newsfs):
    items = newsfs.add_rows(bank(), chess(date=None), flood())
    rows = [line.split("\t") for line in newsfs.run("index").stdout.splitlines()]
    assert [row[0] for row in rows] == [items[ref]["feature"][kind] for ref in ("chess", "flood", "bank")
                                        for kind in ("body", "abstract")]
    assert rows[0][1] == socket.gethostname() and rows[0][2].startswith(str(newsfs.store))
    assert [line.split("\t") for line in newsfs.run("index", "20240302").stdout.splitlines()] == rows[2:4]
    assert newsfs.run("index", "2023").stdout == ""
