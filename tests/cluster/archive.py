"""A store beside a cluster."""

import sqlite3
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import quote
from xml.etree import ElementTree

from driver import Newsfs
from loopback import BUCKET


class Archive(Newsfs):
    def __init__(self, store, cluster, prefix):
        super().__init__(store)
        self.cluster, self.prefix = cluster, prefix
        self.place = f"s3://{BUCKET}/{prefix}"
        self.use("s3.endpoint")

    def use(self, *keys):
        for key in keys:
            self.run("config", "set", key, self.cluster.settings(self.prefix)[key])
        return self

    def copy(self, folder):
        subprocess.run(["cp", "-a", self.store, folder], check=True)
        return Archive(folder, self.cluster, self.prefix)

    def purge(self, ref, status=0):
        self.run("rm", self.item(ref)["id"])
        return self.run("trash", "empty", status=status)

    def status(self):
        return self.json("status", "--json")[0]

    def objects(self):
        """What the bucket holds under the prefix, as URLs."""
        urls, token = set(), ""
        while True:
            query = f"{token}list-type=2&prefix={quote(self.prefix + '/', safe='')}"
            page = ElementTree.fromstring(self.cluster.s3("GET", f"{BUCKET}/?{query}"))
            urls |= {f"s3://{BUCKET}/{key.text}" for key in page.findall("{*}Contents/{*}Key")}
            if page.findtext("{*}IsTruncated") != "true":
                return urls
            token = f"continuation-token={quote(page.findtext('{*}NextContinuationToken'), safe='')}&"

    def objects_in_use(self):
        with closing(sqlite3.connect(self.store / "catalogue.db")) as catalogue:
            return {url for url, in catalogue.execute("SELECT url FROM objects")}

    def files_in(self, folder):
        return [path for path in (self.store / folder).rglob("*") if path.is_file()]

    def item(self, ref):
        return next(item for item in self.search() if item["ref"] == ref)

    def original(self, mount, ref):
        return next((mount / "item" / self.item(ref)["id"]).glob("original.*"))


@contextmanager
def adding(archive, *paths):
    with subprocess.Popen(archive.command("add", *paths), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True) as add:
        try:
            yield add
        finally:
            add.kill()
