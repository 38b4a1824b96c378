"""A facet of the field table reaches every interface."""

import gzip
import json
import os

from stories import bank, chess, flood


def test_organisations_are_stated_searched_reported_exported_and_corrected(newsfs, tmp_path):
    item = newsfs.add_rows(flood(organizations="Quillon Works; Marl & Sons, Ltd"), chess())["flood"]
    assert item["organisations"] == ["Quillon Works", "Marl & Sons, Ltd"]
    for query in ("org:quillon", '机构:"QUILLON WORKS"', "organization:Marl"):
        assert newsfs.search(query) == [item]
    assert "Quillon Works" in newsfs.run("report", "--by", "organisation").stdout
    newsfs.run("export", tmp_path / "out")
    values = "".join(gzip.open(path, "rt").read() for path in (tmp_path / "out/values").glob("*/*.gz"))
    assert '"dimension": "organisation", "value": "Quillon Works"' in values

    newsfs.run("edit", item["id"], "organisations-=quillon works", "机构+=Tarn Mill")
    assert newsfs.show(item["id"])["organisations"] == ["Marl & Sons, Ltd", "Tarn Mill"]


def test_organisations_are_a_view_and_an_attribute(newsfs, tmp_path):
    newsfs.add_rows(flood(organisations=["Quillon Works"]))
    with newsfs.mounted(tmp_path / "news") as tree:
        assert "by-organisation" in os.listdir(tree) and "by-organization" not in os.listdir(tree)
        (file,) = (tree / "by-organization/Quillon Works").iterdir()
        assert os.getxattr(file, "user.news.organisations") == b"Quillon Works"
        assert os.listdir(tree / "by-date/2024/by-organisation") == ["Quillon Works"]


def test_a_purge_leaves_no_organisation(newsfs):
    item = newsfs.add_rows(flood(organisations=["Quillon Works"]), chess())["flood"]
    newsfs.run("rm", item["id"])
    newsfs.run("trash", "empty")
    assert not [path for path in newsfs.store.rglob("*") if path.is_file() and b"quillon" in path.read_bytes().lower()]


def refs(newsfs, query):
    return {hit["ref"] for hit in newsfs.search(query)}


def test_items_are_filed_by_the_folder_they_came_in(newsfs, tmp_path):
    for path, row in {"legacy/sport/a.json": chess(), "legacy/b.json": flood()}.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(json.dumps(row))
    newsfs.run("add", tmp_path / "legacy")
    newsfs.add_rows(bank())
    assert [hit["origin"] for hit in newsfs.search("folder:legacy/sport")] == ["legacy/sport/a.json"]
    assert refs(newsfs, "folder:legacy") == {"chess", "flood"}
    with newsfs.mounted(tmp_path / "news") as tree:
        assert os.listdir(tree / "by-folder") == ["legacy"]
        (file,) = (tree / "by-folder/legacy/sport").iterdir()
        assert "chess" in file.read_text()


def test_byline_url_and_ref_are_searched_corrected_checked_and_purged(newsfs):
    items = newsfs.add_rows(flood(byline="Ada Quill and 王芳", url="https://www.gazette.example/news/12"),
                            chess(byline="Bo Quillon", url="http://notgazette.example/news/123"))
    for query in ("byline:quill", "byline:王芳", "url:gazette.example", "url:http://gazette.example/news/12/",
                  "ref:FLOOD"):
        assert refs(newsfs, query) == {"flood"}, query
    assert not refs(newsfs, "ref:floo") and refs(newsfs, "-byline:quill") == {"chess"}
    newsfs.run("edit", items["flood"]["id"], "byline=Omar Reed")
    assert refs(newsfs, "byline:reed") == {"flood"} and not refs(newsfs, "byline:quill")

    newsfs.tamper("DELETE FROM item_values WHERE field = 'url'")
    newsfs.run("check", status=1)
    newsfs.run("reindex")
    newsfs.run("check")
    newsfs.run("rm", items["chess"]["id"])
    assert not refs(newsfs, "byline:quillon")
    newsfs.run("trash", "empty")
    assert not [path for path in newsfs.store.rglob("*") if path.is_file() and b"quillon" in path.read_bytes().lower()]
