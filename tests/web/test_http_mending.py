"""Changes by query, rules for names and drops over HTTP."""

from unittest.mock import ANY

from drops import article
from stories import bank, chess, flood


def test_editors_change_items_by_query(newsfs, portal, reader):
    newsfs.add_rows(flood(source="Gazette"), chess(source="Gazette"), bank())
    editor = portal.account("edda", "editor")
    change = {"query": "source:Gazette", "stars": 5, "people+": "Li Wei"}
    reader.call("PATCH", "/api/items", change, status=403)
    editor.call("DELETE", "/api/items", status=400)
    assert editor.call("DELETE", "/api/items", query="levee", dry_run=1).json == {"items": 1, "changed": 0,
                                                                                  "change": None, "seen": ANY}
    assert editor.call("PATCH", "/api/items", change).json == {"items": 2, "changed": 2, "change": 1}
    assert editor.call("DELETE", "/api/items", query='stars:5 person:"Li Wei"').json["changed"] == 2
    assert reader.refs() == ["bank"]
    for listed in editor.get("/api/changes").json["changes"]:
        editor.call("DELETE", f"/api/changes/{listed['change']}")
    assert len(reader.refs()) == 3 and not reader.refs(q="stars:5")
    editor.call("DELETE", "/api/changes/1", status=404)


def test_editors_mend_names(newsfs, portal, reader):
    newsfs.add_rows(flood(source="Gazette"), chess(source="Gazete"))
    editor = portal.account("edda", "editor")
    reader.post("/api/names/source/drop", {"name": "Gazette"}, status=403)
    assert editor.post("/api/names/source/merge", {"name": "Gazete", "to": "Gazette"}).json == {"items": 1}
    assert len(reader.refs(q="source:Gazette")) == 2
    assert editor.get("/api/names").json["rules"] == newsfs.json("names", "list", "--json")
    editor.post("/api/names/source/undo", {"name": "Gazete"})
    assert reader.refs(q="source:Gazette") == ["flood"]


def test_each_upload_is_a_drop(newsfs, portal):
    editor = portal.account("edda", "editor")
    for number in (1, 2):
        editor.post("/api/inbox", article(number).encode(), name=f"{number}.txt")
    newsfs.run("wait")
    assert [(drop["way"], drop["items"]) for drop in editor.get("/api/drops").json["drops"]] == [("upload", 1)] * 2
