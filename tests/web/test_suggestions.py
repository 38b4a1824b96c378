"""What a search without hits suggests."""

import pytest


@pytest.fixture
def suggest(newsfs, reader):
    items = newsfs.add_rows(
        dict(id="a", title="Zimmerling resigns", body="The telecommunications chief left over a harbour deal."),
        dict(id="b", title="Harbour dues rise", body="Ships will pay more at the harbour from May."),
        dict(id="c", title="Harbor seals return", body="A colony has settled by the old pier."),
        dict(id="hidden", title="Witness named", body="The witness is Quillfeather, a clerk."))
    assert reader.get("/api/items", q="Quillfether").json["suggestion"] == "Quillfeather"
    newsfs.run("rm", items["hidden"]["id"])
    return lambda query: reader.get("/api/items", q=query).json.get("suggestion")


def test_a_misspelt_word_is_mended(suggest):
    assert suggest("Zimmerlnig type:text") == "Zimmerling type:text"
    assert suggest("Zimerlling") == "Zimmerling"
    assert suggest('"telecomunications cheif"') == '"telecommunications chief"'
    assert suggest("harbur") == "harbour"


def test_nothing_is_suggested_that_is_hidden_or_finds_nothing(suggest):
    for query in "Quillfether", "Quillfeather", "Zimmerlnig seals", "Zimmerling seals", "harbour":
        assert suggest(query) is None
