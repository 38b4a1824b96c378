"""An abstract begins where the news does."""

import pytest

LEAD = "The harbour ferries stayed in port for a third day on Monday, after divers found cracks in two of the wharves."


@pytest.mark.parametrize("introduction", [
    "Part of an occasional series on the working lives of the harbour.",
    "This is the third in a five-part series about transport.",
    "Welcome to The Tide Table, our weekly newsletter about the coast.",
    "[Get more stories like this in your inbox. Sign up here.]",
    "Marta Ibarra is an Example Post columnist. She writes about the sea.",
    "SYDNEY (Example Post) - A version of this article first appeared in The Tide Table.",
])
def test_what_a_series_says_of_itself_is_skipped(newsfs, introduction):
    item = newsfs.add_rows({"id": "a", "title": "Ferries stay in port", "body": f"{introduction}\n{LEAD}"})["a"]
    assert item["abstract"] == LEAD


def test_an_instalment_begins_at_the_sentence_that_its_headline_is_about(newsfs):
    standing = "绿水青山就是金山银山，各地正在把生态优势变成发展优势。"
    news = "青溪县今年种下六万棵茶树，荒坡变成了茶园，村民每户增收三千元，外出的年轻人也陆续回到了家乡。"
    body = standing + "\n" + news
    assert newsfs.add_rows({"id": "a", "title": "【走进乡村】青溪县：荒坡变茶园", "body": body})["a"]["abstract"] == news
    plain = newsfs.add_rows({"id": "b", "title": "【走进乡村】把生态优势变成发展优势", "body": standing + "记者走访了三个省。"})
    assert plain["b"]["abstract"].startswith(standing)
