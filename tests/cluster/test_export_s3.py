"""Hive tables on a real S3 server."""

from urllib.parse import quote

from stories import bank, chess, flood


def assert_same_as_a_folder(archive, cluster, folder):
    archive.run("export", folder)
    on_s3 = {url.removeprefix(archive.place + "/"): cluster.s3("GET", quote(url.removeprefix("s3://")))
             for url in archive.objects()}
    local = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert f"LOCATION 's3a{archive.place[2:]}/items'" in on_s3.pop("schema.sql").decode()
    del local["schema.sql"]
    assert on_s3 == local


def test_an_export_on_s3_follows_edits_and_deletions(archive, cluster, tmp_path):
    items = archive.add_rows(flood(), chess(), bank())
    archive.run("export", archive.place)
    assert_same_as_a_folder(archive, cluster, tmp_path / "first")

    archive.run("edit", items["flood"]["id"], "date=2020-01-01")
    archive.run("rm", items["chess"]["id"])
    assert "1 written, 2 removed, 1 unchanged" in archive.run("export", archive.place + "/").stdout
    assert_same_as_a_folder(archive, cluster, tmp_path / "second")
