"""Accounts, and who may do what over HTTP."""

import re
import sqlite3

from driver import ROOT
from portal import OPERATIONS, PASSWORD, Client, serving
from stories import chess, flood

ROLES = ["reader", "editor", "admin"]


def test_the_description_has_every_route_and_its_role():
    table = re.findall(r'\{ "(\w+)", "(/[^"]*)",\s+\w+,\s+(\w+),', (ROOT / "src/http/routes.c").read_text())
    routes = {(method, path.replace("...", "")): role.lower() for method, path, role in table
              if path not in ("/", "/sw.js") and not path.startswith("/static/")}
    assert routes == {key: operation.get("x-role", "anyone") for key, operation in OPERATIONS.items()}


def test_every_route_needs_its_role(newsfs, portal):
    item = newsfs.add_rows(flood())["flood"]
    clients = [portal.account(role, role) for role in ROLES[:-1]]
    for (method, pattern), operation in OPERATIONS.items():
        if "x-role" in operation:
            path = re.sub(r"{\w+}", item["id"], pattern)
            portal.call(method, path, status=401)
            portal.bearing("wrong").call(method, path, status=401)
            for client in clients[:ROLES.index(operation["x-role"])]:
                client.call(method, path, status=403)
    assert portal.get("/healthz").json == {"status": "ok"}
    assert "script-src 'self'" in portal.get("/").headers["Content-Security-Policy"]


def test_the_printed_link_makes_one_admin(newsfs, portal):
    code = re.search(r"#/setup/(\w+)", portal.said)[1]
    portal.post("/api/setup", {"name": "eve", "password": PASSWORD, "code": "0" * len(code)}, status=403)
    portal.post("/api/setup", {"name": "ada", "password": "short", "code": code}, status=400)
    assert portal.post("/api/setup", {"name": "ada", "password": PASSWORD, "code": code}).json["role"] == "admin"
    portal.post("/api/setup", {"name": "eve", "password": PASSWORD, "code": code}, status=403)
    with serving(newsfs) as second:
        assert "setup" not in second.said


def test_a_session_needs_its_proof_for_changes_and_ends_at_logout(portal, reader):
    cookie = portal.post("/api/login", {"name": "RITA", "password": PASSWORD}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and "Secure" not in cookie
    session = portal.log_in("rita")
    Client(portal.url, {"Cookie": session.headers["Cookie"]}).call("PUT", "/api/keywords", q="a", status=403)
    session.call("PUT", "/api/keywords", q="a")
    portal.bearing(session.headers["Cookie"].split("=")[1]).get("/api/me", status=401)
    session.post("/api/logout")
    session.get("/api/me", status=401)
    for foreign in ({"Origin": "http://elsewhere.example"}, {"Sec-Fetch-Site": "same-site"}):
        portal.post("/api/login", {"name": "rita", "password": PASSWORD}, headers=foreign, status=403)


def test_guesses_are_limited_by_address_behind_a_proxy_too(newsfs):
    newsfs.run("config", "set", "http.proxy", "on")
    with serving(newsfs) as portal:
        portal.account("rita")
        for number in range(5):
            portal.post("/api/login", {"name": "rita", "password": "wrong"}, status=401,
                        headers={"X-Forwarded-For": f"made-up-{number}, 192.0.2.1"})
        right = {"name": "rita", "password": PASSWORD}
        refused = portal.post("/api/login", right, headers={"X-Forwarded-For": "192.0.2.1"}, status=429)
        assert int(refused.headers["Retry-After"]) > 0
        other = portal.post("/api/login", right, headers={"X-Forwarded-For": "192.0.2.2", "X-Forwarded-Proto": "https"})
        assert "Secure" in other.headers["Set-Cookie"]


def test_changes_to_an_account_hold_at_once(newsfs, portal, reader):
    session = portal.log_in("rita")
    reader.get("/api/status", status=403)
    newsfs.run("user", "role", "rita", "admin")
    reader.get("/api/status")
    assert "last admin" in newsfs.run("user", "role", "rita", "reader", status=1).stderr

    session.get("/api/me")
    reader.call("PUT", "/api/me/password", {"current": "wrong", "password": "another one"}, status=403)
    reader.call("PUT", "/api/me/password", {"current": PASSWORD, "password": "another one"})
    session.get("/api/me", status=401)
    portal.log_in("rita", "another one")

    made = portal.bearing(reader.post("/api/me/tokens", {"label": "phone"}).json["token"])
    made.get("/api/me")
    number = next(token["id"] for token in reader.get("/api/me/tokens").json["tokens"] if token["label"] == "phone")
    portal.account("bob").call("DELETE", f"/api/me/tokens/{number}", status=404)
    reader.call("DELETE", f"/api/me/tokens/{number}")
    made.get("/api/me", status=401)
    newsfs.run("user", "revoke", "rita")
    reader.get("/api/me", status=401)


def test_the_store_keeps_no_secret(newsfs, reader):
    with sqlite3.connect(f"file:{newsfs.store}/catalogue.db?mode=ro", uri=True) as catalogue:
        kept = str(catalogue.execute("SELECT * FROM accounts JOIN tokens USING (account)").fetchall())
    assert "$argon2id$" in kept
    assert PASSWORD not in kept and reader.headers["Authorization"].split()[1] not in kept


def test_applications_wait_for_the_admin(newsfs, portal, admin):
    for name in ("李伟", "eve"):
        portal.post("/api/applications", {"name": name, "password": PASSWORD, "note": "Desk", "role": "admin"})
    portal.post("/api/applications", {"name": "ADA", "password": PASSWORD}, status=409)
    portal.post("/api/applications", {"name": "../up", "password": PASSWORD}, status=400)
    portal.post("/api/login", {"name": "李伟", "password": PASSWORD}, status=403)
    admin.post("/api/accounts/李伟/decision", {"decision": "approve"})
    newsfs.run("user", "decline", "eve")

    newcomer = portal.log_in("李伟")
    newcomer.post("/api/me/application", {"megabytes": 5000})
    assert {account["name"]: account["role"] for account in admin.get("/api/accounts").json["accounts"]} == {
        "ada": "admin", "李伟": "reader"}
    assert "asks for 5000" in newsfs.run("user", "list").stdout
    admin.post("/api/accounts/李伟/decision", {"decision": "approve"})
    assert newcomer.get("/api/me").json["quota_bytes"] == 5000 << 20

    newsfs.run("config", "set", "http.applications", "off")
    portal.post("/api/applications", {"name": "late", "password": PASSWORD}, status=403)


def test_a_name_that_is_used_again_inherits_nothing(newsfs, portal, admin, reader):
    item = newsfs.add_rows(flood())["flood"]
    reader.call("PUT", f"/api/favourites/{item['id']}")
    admin.call("DELETE", "/api/accounts/ada", status=403)
    admin.call("DELETE", "/api/accounts/rita")
    admin.post("/api/accounts", {"name": "rita", "password": PASSWORD})
    assert admin.call("PATCH", "/api/accounts/rita", {"role": "editor", "megabytes": 0}).json["quota_bytes"] == 0
    reader.get("/api/me", status=401)
    assert portal.log_in("rita").refs(view="favourites") == []


def test_a_decision_is_for_the_application_that_was_read(admin, reader):
    def version():
        return admin.get("/api/accounts").json["accounts"][1]["application"]["version"]

    reader.post("/api/me/application", {"megabytes": 2}, status=400)
    reader.post("/api/me/application", {"megabytes": 2000})
    seen = version()
    reader.post("/api/me/application", {"megabytes": 900_000})
    admin.post("/api/accounts/rita/decision", {"decision": "approve", "version": seen}, status=409)
    assert reader.get("/api/me").json["quota_bytes"] == 1024 << 20

    admin.call("PATCH", "/api/accounts/rita", {"megabytes": 1_000_000})
    admin.post("/api/accounts/rita/decision", {"decision": "approve", "version": version()})
    me = reader.get("/api/me").json
    assert (me["quota_bytes"], me["application"]) == (1_000_000 << 20, None)


def test_an_edit_of_an_account_is_whole_and_for_that_account(portal, admin, reader):
    admin.call("PATCH", "/api/accounts/ada", {"password": "another one", "role": "reader", "revoke_tokens": True},
               status=403)
    portal.log_in("ada")

    earlier = {"id": reader.get("/api/me").json["id"]}
    admin.call("DELETE", "/api/accounts/rita", earlier)
    later = portal.account("rita")
    admin.call("PATCH", "/api/accounts/rita", {**earlier, "role": "admin"}, status=404)
    admin.call("DELETE", "/api/accounts/rita", earlier, status=404)
    assert later.get("/api/me").json["role"] == "reader"


def test_a_new_password_can_revoke_tokens_and_a_reset_lifts_a_lock(portal, admin, reader):
    reader.call("PUT", "/api/me/password", {"current": PASSWORD, "password": "another one", "revoke_tokens": True})
    reader.get("/api/me", status=401)

    token = portal.bearing(portal.log_in("rita", "another one").post("/api/me/tokens").json["token"])
    for status in [401] * 5 + [429]:
        portal.post("/api/login", {"name": "Rita", "password": "forgotten"}, status=status)
    admin.call("PATCH", "/api/accounts/rita", {"password": PASSWORD, "revoke_tokens": True})
    token.get("/api/me", status=401)
    portal.log_in("rita")

    for status in [401] * 5 + [429]:
        portal.post("/api/login", {"name": "rita", "password": "forgotten"}, status=status)
    portal.newsfs.run("user", "password", "rita", "--password-stdin", input="a third one\n")
    portal.log_in("rita", "a third one")


def test_a_feed_key_opens_feeds_and_their_links_alone(newsfs, portal, reader):
    newsfs.add_rows(flood())
    key = newsfs.run("user", "token", "--feed", "rita").stdout.strip()
    feed = portal.get("/api/digests/feed.xml", key=key).text
    path = re.search(rf'href="{portal.url}([^"?]+)\?key={key}"', feed)[1]
    assert portal.get("/" + path, key=key).text.startswith("Levee breaks")
    portal.get("/api/me", key=key, status=401)
    portal.bearing(key).get("/api/me", status=401)
    portal.get("/api/digests/feed.xml", key=reader.headers["Authorization"].split()[1], status=401)


def test_a_subscription_is_known_by_its_id_and_marks_only_what_was_counted(newsfs, portal, reader):
    made = reader.post("/api/subscriptions", {"name": "a/b", "query": "date:2024"}).json
    path = f"/api/subscriptions/~{made['id']}"
    newsfs.add_rows(flood())
    as_of = reader.get("/api/subscriptions").json["as_of"]
    newsfs.add_rows(chess())
    reader.post(f"{path}/read", {"as_of": "soon"}, status=400)
    reader.post(f"{path}/read", {"as_of": as_of})
    assert reader.refs(view="unread:a/b") == ["chess"]

    reader.call("PATCH", path, {"name": ".."})
    assert "chess title" in reader.get(f"{path}/feed.xml").text
    portal.account("bob").call("DELETE", path, status=404)
    reader.call("DELETE", path)
    assert reader.get("/api/subscriptions").json["subscriptions"] == []
