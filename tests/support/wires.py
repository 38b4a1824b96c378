"""Invented wire messages in every format, and sets of them with their right results."""

import json
import random
from dataclasses import dataclass, replace
from itertools import count

FAR = "2098-01-01T00:00:00Z"
_files = count()


def words(seed, number):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("bcdfgklmnprtvz", k=7)) for _ in range(number))


def text(seed, toll=3):
    """A story that is like no other, with one figure that a correction can change."""
    return f"{words(f'{seed}a', 40).capitalize()} injured {toll} people. {words(f'{seed}b', 90).capitalize()}."


@dataclass(frozen=True)
class Message:
    key: int
    version: int  # also its hour
    title: str = ""
    body: str = ""
    status: str = "usable"  # or canceled, withheld or embargoed
    agency: str = "wire"
    numbered: bool = True

    def but(self, **changes):
        return replace(self, **changes)

    @property
    def uri(self):
        return f"urn:newsml:{self.agency}.example:20240302:{self.key}"

    @property
    def time(self):
        return f"2024-03-02T{8 + self.version:02}:00:00+00:00"


def story(key, version=1, toll=3, **more):
    return Message(key, version, f"{words(key, 3).capitalize()} injures {toll}", text(key, toll), **more)


def g2(m):
    status = "usable" if m.status == "embargoed" else m.status
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="{m.uri}"
      {f'version="{m.version}"' if m.numbered else ""}><itemMeta><versionCreated>{m.time}</versionCreated>
      {f"<embargoed>{FAR}</embargoed>" if m.status == "embargoed" else ""}<pubStatus qcode="stat:{status}"/></itemMeta>
      <contentMeta><headline>{m.title}</headline></contentMeta>
      <contentSet><inlineData>{m.body}</inlineData></contentSet></newsItem>"""


def newsml1(m, changes=()):
    changes = changes or [("Usable", FAR)] * (m.status == "embargoed")
    future = "".join(f'<StatusWillChange><FutureStatus FormalName="{status}"/><DateAndTime>{time}</DateAndTime>'
                     "</StatusWillChange>" for status, time in changes)
    return f"""<NewsML><NewsItem><Identification><NewsIdentifier><ProviderId>{m.agency}.example</ProviderId>
      <DateId>20240302</DateId><NewsItemId>{m.key}</NewsItemId>
      {f"<RevisionId>{m.version}</RevisionId>" if m.numbered else ""}</NewsIdentifier></Identification>
      <NewsManagement><ThisRevisionCreated>{m.time}</ThisRevisionCreated><Status FormalName="{m.status.title()}"/>
      {future}</NewsManagement><NewsComponent><NewsLines><HeadLine>{m.title}</HeadLine></NewsLines>
      <ContentItem><DataContent><p>{m.body}</p></DataContent></ContentItem></NewsComponent></NewsItem></NewsML>"""


def nitf(m, attributes="", more=None):
    if more is None:
        more = f'<du-key generation="{m.version}"/>' * m.numbered
        more += f'<date.release norm="{FAR}"/>' * (m.status == "embargoed")
    return f"""<nitf><head><docdata management-status="{m.status}" {attributes}>
      <doc-id regsrc="{m.agency}.example" id-string="{m.key}"/><date.issue norm="{m.time}"/>{more}</docdata></head>
      <body><body.head><hedline><hl1>{m.title}</hl1></hedline></body.head>
      <body.content><p>{m.body}</p></body.content></body></nitf>"""


def ninjs(m, **more):
    fields = {"uri": m.uri, "type": "text", "versioncreated": m.time, "version": m.numbered and str(m.version),
              "headline": m.title, "body_text": m.body, "embargoed": m.status == "embargoed" and FAR,
              "pubstatus": m.status != "embargoed" and m.status, **more}
    return json.dumps({name: value for name, value in fields.items() if value})


def anpa(m):
    label = {"canceled": "KILL", "withheld": "WITHHOLD"}.get(m.status, f"{m.version}th Ld-Writethru")
    note = f"^Eds: Embargoed until {FAR}<\n" * (m.status == "embargoed")
    return (f"\x16\x16\x01a0412\x1f-----\nu f\x13\x11 BC-Story   03-02 0040\n\x02^BC-Story{m.key}, {label},40<\n"
            f"^{m.title or 'Notice'}<\n{note}\t   {m.body}\n\x03{m.agency}-WF-03-02-24 {8 + m.version:02}00GMT<\n\x04")


def iptc7901(m):
    note = f"EMBARGO: {FAR}\n" * (m.status == "embargoed")
    return (f"\x01exa{m.key:05} 2 s 40  {m.agency} 0012\r\n\nNews/\r\n\x02{note}{m.title}\n\n   {m.body}\r\n"
            f"\x0302{8 + m.version:02}00 GMT Mar 24\r\n\x04")


def package(m, part, **more):
    """A ninjs package around the association `part`."""
    return ninjs(Message(m.key, 14, words(f"top{m.key}", 3), agency="desk"), type="composite",
                 associations={"one": json.loads(part)}, **more)


def teaser(m):
    part = {"uri": m.uri, "type": "text", "representationtype": "incomplete", "headline": m.title,
            "description_text": words(f"teaser{m.key}", 8)}
    return package(m, json.dumps(part))


def row(m):
    return json.dumps({"id": m.key, "source": m.agency, "date": m.time, "title": m.title, "body": m.body})


def feed(m, site="city.example", title="Press releases", guid="101", link=None):
    return (f"<rss version='2.0'><channel><title>{title}</title><link>https://{site}/</link><item>"
            f"<guid isPermaLink='false'>{guid}</guid><link>https://{site}/{link or m.key}</link>"
            f"<title>{m.title}</title><description>{m.body}</description><pubDate>{m.time}</pubDate>"
            "</item></channel></rss>")


def save(folder, messages):
    folder.mkdir(exist_ok=True)
    paths = [folder / f"message-{next(_files):06}" for _ in messages]
    for path, message in zip(paths, messages):
        path.write_text(message, encoding="utf-8")
    return paths


def shown(m, first=None, source=None):
    """What an item that shows `m` answers with."""
    return m.title, source or f"{m.agency}.example", (first or m).time


def answers(newsfs):
    """The visible items by the first word of their headlines, which tells whose story each is."""
    found = {}
    for item in newsfs.search():
        found.setdefault(item["title"].split()[0].lower(), []).append((item["title"], item["source"], item["time"]))
    return {word: sorted(items) for word, items in found.items()}


def cases(key):
    """Each case's messages, and the items that must then show, about the story `key`."""
    one, two = story(key), story(key, 2, toll=14)
    kill = Message(key, 2, status="canceled")
    other = two.but(title=f"{words(key, 1)} {words(f'other{key}', 4)}", body=text(f"other{key}"))
    reprint = one.but(agency="crier", version=2)
    uuid = {"uri": f"urn:uuid:6e8bc430-9c3a-11d9-9669-{key:012}"}
    sparse = {"uri": one.uri, "title": one.title, "descriptions": [{"value": one.body}], "embargoedUntil": FAR}
    notice = Message(key + 50000, 2, "Notice", f"Do not use {words(f'notice{key}', 6)}.")
    withholds = f'management-doc-idref="{key}" management-idref-status="withheld"'
    press = "Press releases"
    return {
        "teaser after an embargo": ([ninjs(one.but(status="embargoed")), teaser(one)], []),
        "teaser after its story": ([ninjs(one), teaser(one)], [shown(one)]),
        "association after a kill": ([ninjs(kill), package(one, ninjs(story(key, 3)))], []),
        "kill after no version number": ([ninjs(one.but(numbered=False)), ninjs(kill)], []),
        "reprint of a killed story": ([ninjs(one), ninjs(kill), row(reprint)], []),
        "reprint of an embargoed story": ([ninjs(one.but(status="embargoed")), row(reprint)], []),
        "kill with no source": ([ninjs(one, **uuid), ninjs(kill, **uuid)], []),
        "sparse ninjs under embargo": ([json.dumps(sparse)], []),
        "embargoed association": ([package(one, ninjs(one.but(status="embargoed")))], []),
        "NITF withheld by a notice": ([nitf(one), nitf(notice, withholds)], []),
        "NITF issued ahead": ([nitf(one, more=f'<date.release norm="{FAR}"/>').replace(one.time, FAR)], []),
        "NITF release unreadable": ([nitf(one, more='<date.release norm="soon"/>')], []),
        "NITF generations": ([nitf(one), nitf(two).replace(two.time, one.time)], [shown(two, one)]),
        "Superdesk embargo ahead": ([nitf(one.but(status="embargoed"), more=f'<date.expire norm="{FAR}"/>')], []),
        "Superdesk embargo over": ([nitf(one.but(status="embargoed"), more=f'<date.expire norm="{two.time}"/>')],
                                   [shown(one)]),
        "NewsML 1 embargo that ends in a cancel": ([newsml1(one.but(status="embargoed"), [("Canceled", two.time)])],
                                                   []),
        "NewsML 1 cancel that has come": ([newsml1(one, [("Canceled", two.time)])], []),
        "NewsML 1 cancel ahead": ([newsml1(one.but(status="embargoed"), [("Canceled", FAR), ("Usable", two.time)])],
                                  [shown(one)]),
        "reprint before a correction": ([row(reprint), row(one), row(two.but(version=4))], [shown(two, one, "wire")]),
        "two feeds with one title": ([feed(one, f"a{key}.example", guid=key), feed(other, f"b{key}.example", guid=key)],
                                     [shown(one, source=press), shown(other, source=press)]),
        "one guid for two stories": ([feed(one, guid=key), feed(other, guid=key, link="other")],
                                     [shown(one, source=press), shown(other, source=press)]),
        "a feed with a new title": ([feed(one, guid=key), feed(other, guid=key, title="City Hall")],
                                    [shown(other, one, "City Hall")]),
    }
