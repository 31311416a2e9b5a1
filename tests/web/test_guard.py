import pytest

from kbcurate.web import guard as guard_module
from tests.support.signoff import propose


@pytest.mark.parametrize(
    "url",
    ["/", "/papers/1", "/static/site.js", "/export", "/?token=wrong", "/?token=é", "/?token="],
)
def test_nothing_is_served_without_the_token(connect, sqlite_kb, url):
    response = connect(sqlite_kb, admitted=False).get(url)
    assert response.status_code == 401
    assert "Open the link" in response.text


def test_a_decision_needs_the_token(connect, sqlite_kb):
    entry_id = propose(sqlite_kb)
    stranger = connect(sqlite_kb, admitted=False)
    stranger.cookies.set("kbcurate_8420", "wrong")
    assert stranger.decide("accept", {entry_id: 1}).status_code == 401
    assert sqlite_kb.verdicts([entry_id]) == {}


def test_the_token_moves_to_a_cookie_of_this_port(connect, sqlite_kb, guard):
    response = connect(sqlite_kb, admitted=False).get(guard.link, follow_redirects=False)
    cookie = response.headers.get_list("set-cookie")[0]
    assert response.headers["location"] == "/"
    assert cookie.startswith("kbcurate_8420=")
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie


def test_the_link_that_starts_the_browser_works_once(connect, sqlite_kb, guard):
    link = guard.single_use_link()
    first, second = (connect(sqlite_kb, admitted=False).get(link) for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 401)


@pytest.mark.parametrize("host", ["elsewhere.invalid:8420", "127.0.0.1:8421", "127.0.0.1", ""])
def test_another_host_name_is_refused(sqlite_client, guard, host):
    assert sqlite_client.get(guard.link, headers={"host": host}).status_code == 421


@pytest.mark.parametrize(
    "origin", [None, "null", "http://elsewhere.invalid", "http://127.0.0.1:8421"]
)
def test_a_decision_from_another_origin_is_refused(sqlite_client, sqlite_kb, origin):
    entry_id = propose(sqlite_kb)
    del sqlite_client.headers["origin"]
    sqlite_client.headers.update({"origin": origin} if origin else {})
    assert sqlite_client.decide("accept", {entry_id: 1}).status_code == 403
    assert sqlite_kb.verdicts([entry_id]) == {}


@pytest.mark.parametrize("url", ["/", "/static/paper.js", "/nowhere", "/papers/x"])
def test_every_reply_has_the_policy(sqlite_client, url):
    policy = sqlite_client.get(url).headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy and "frame-ancestors 'none'" in policy


def test_oversized_and_unmeasured_requests_are_refused(sqlite_client, monkeypatch):
    monkeypatch.setattr(guard_module, "MAX_ARTICLE_BYTES", 2 << 20)
    response = sqlite_client.upload("paper.txt", "x" * (3 << 20))
    assert (response.status_code, response.text) == (413, "This is over the limit of 2 MB.")
    assert sqlite_client.post("/decisions", content=b" " * (2 << 20)).status_code == 413
    assert sqlite_client.post("/upload?name=a", content=iter([b"x"])).status_code == 411
