"""A facet of the field table reaches every interface."""

import gzip
import os

from stories import chess, flood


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
