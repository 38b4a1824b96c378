"""Feeds and webhooks over HTTPS and through a proxy."""

import ssl
import subprocess

import pytest

from polling import FERRY, PAGE, enclosure, feeds, follow, rewrite, titles
from publisher import Handler, entry, publishing, rss
from stories import flood

FAULTS = {"expired": "certificate has expired", "misnamed": "subject name", "unknown": "unable to get local issuer"}


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")

    def openssl(arguments):
        subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)

    for name in "authority", "stranger":
        openssl(f"req -x509 -newkey ed25519 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem")
    ours = "IP:127.0.0.1,DNS:news.example"
    for name, issuer, hosts, days in [("good", "authority", ours, 1), ("expired", "authority", ours, 0),
                                      ("misnamed", "authority", "DNS:other.example", 1),
                                      ("unknown", "stranger", ours, 1)]:
        openssl(f"req -newkey ed25519 -nodes -subj /CN={name} -addext subjectAltName={hosts} -keyout {name}.key "
                "-out request.pem")
        openssl(f"x509 -req -in request.pem -copy_extensions copy -CA {issuer}.pem -CAkey {issuer}.key -days {days} "
                f"-out {name}.pem")
    return folder


@pytest.fixture
def secure(certificates, monkeypatch):
    """Starts a site with the named certificate. newsfs trusts the authority."""
    def start(name, **options):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificates / f"{name}.pem", certificates / f"{name}.key")
        return publishing(tls=tls, **options)

    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "authority.pem"))
    return start


def subscribe(newsfs, url):
    newsfs.run("subscribe", "add", "all", "", "--webhook", url)
    newsfs.add_rows(flood())


def test_a_feed_its_pages_and_enclosures_come_over_https(newsfs, secure, picture):  # noqa: F811
    with secure("good") as site, publishing() as plain:
        site.put("/story", PAGE)
        site.put("/p.png", picture)
        url = site.put("/f", rss(entry(*FERRY, "<link>/story</link>" + enclosure("p.png"))))
        follow(newsfs, plain.put("/f", "", 301, Location=url), "--full")
    assert titles(newsfs, "pontoons") == titles(newsfs, "type:image") == [FERRY[1]]
    assert feeds(newsfs)[0]["url"] == url


def test_a_login_does_not_follow_from_https_to_http(newsfs, secure):
    with secure("good") as site, publishing() as plain:
        site.put("/f", "", 302, Location=plain.put("/f", rss()))
        follow(newsfs, site.url("/f", "ann:sesame@"))
    assert [request.headers["Authorization"] for request in site.requests + plain.requests] == \
        ["Basic YW5uOnNlc2FtZQ==", None]


def test_a_visit_keeps_its_connection(newsfs, secure):
    class Lasting(Handler):
        protocol_version = "HTTP/1.1"

        def handle(self):
            connections.append(self.client_address)
            super().handle()

    connections = []
    with secure("good", handler=Lasting) as site:
        entries = [entry(n, f"Story {n}", "Soon.", f"<link>{site.put(f'/{n}', PAGE)}</link>") for n in range(3)]
        follow(newsfs, site.put("/f", rss(*entries)), "--full")
    assert (len(site.requests), len(connections)) == (4, 1)


def test_a_webhook_goes_over_https(newsfs, secure):
    with secure("good") as site:
        subscribe(newsfs, site.put("/hook", ""))
        newsfs.run("subscribe", "deliver")
    assert len(site.requests) == 1


@pytest.mark.parametrize("name", FAULTS)
def test_nothing_is_sent_to_a_bad_certificate(newsfs, secure, name):
    with secure(name) as site:
        assert FAULTS[name] in follow(newsfs, site.put("/f", rss(entry(*FERRY))), status=1).stderr
        subscribe(newsfs, site.put("/hook", ""))
        assert FAULTS[name] in newsfs.run("subscribe", "deliver", status=1).stderr
    assert site.requests == [] and len(newsfs.json("status", "--json")[0]["problems"]) == 2


@pytest.mark.parametrize("headers", [{"Content_Length": 1000}, {"Content_Encoding": "utf-8"}])
def test_a_webhook_that_was_taken_is_not_repeated_for_a_bad_answer(newsfs, headers):
    with publishing() as site:
        subscribe(newsfs, site.put("/hook", "Thank you", **headers))
        newsfs.run("subscribe", "deliver")
        newsfs.run("subscribe", "deliver")
    assert len(site.requests) == 1


def test_redirects_pages_and_enclosures_go_through_the_proxy(newsfs, proxy, secure, picture):  # noqa: F811
    with secure("good") as proxy.behind:
        proxy.behind.put("/story", PAGE)
        more = "<link>https://news.example/story</link>" + enclosure("http://新闻.example/图.png")
        proxy.put("http://feeds.example/f", "", 302, Location="http://203.0.113.7/f")
        proxy.put("http://203.0.113.7/f", rss(entry(*FERRY, more)))
        proxy.put("http://xn--efvy88h.example/%e5%9b%be.png", picture)
        assert follow(newsfs, "http://feeds.example/f", "--full").stderr == ""
    assert titles(newsfs, "pontoons") == titles(newsfs, "type:image") == [FERRY[1]]


def test_an_accounts_webhook_goes_through_the_proxy(newsfs, proxy):
    proxy.put("http://hooks.example/a", "")
    subscribe(newsfs, "http://hooks.example/a")
    rewrite(newsfs, "UPDATE subscriptions SET by_owner = 0")
    newsfs.run("subscribe", "deliver")
    assert len(proxy.requests) == 1


def test_the_proxy_is_not_asked_for_private_addresses(newsfs, proxy):
    hosts = ["127.0.0.1", "localhost", "[::1]", "2130706433", "１２７.０.０.１", "127.0.0.1.", "intranet", "intranet.",
             "wiki.internal", "a.localhost", f"127.0.0.1:{proxy.server_port}"]
    proxy.put("http://feeds.example/f", rss(entry(*FERRY, "".join(enclosure(f"http://{host}/a") for host in hosts))))
    assert follow(newsfs, "http://feeds.example/f").stderr.count("private or loopback") == len(hosts)
    assert len(proxy.requests) == 1


def test_no_proxy_is_heeded(newsfs, proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1,127.0.0.2")
    with publishing() as site, publishing("127.0.0.2") as elsewhere:
        done = follow(newsfs, site.put("/f", rss(entry(*FERRY, enclosure(elsewhere.url("/a"))))))
    assert "private or loopback" in done.stderr and proxy.requests == elsewhere.requests == []
