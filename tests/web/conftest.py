import pytest
from fastapi.testclient import TestClient
from lxml import html

from kbcurate.web.app import create_app
from kbcurate.web.guard import Guard

ORIGIN = "http://127.0.0.1:8420"


class Client(TestClient):
    """A browser without scripts, which calls the application directly."""

    def page(self, url, status=200):
        response = self.get(url, headers={"accept": "text/html"})
        assert response.status_code == status, response.text
        return html.fromstring(response.text)

    def texts(self, url, xpath):
        return [" ".join(node.text_content().split()) for node in self.page(url).xpath(xpath)]

    def decide(self, action, shown, by="Ann", note=""):
        body = {"action": action, "shown": shown, "by": by, "note": note}
        return self.post("/decisions", json=body)

    def upload(self, name, text, **query):
        return self.post("/upload", params={"name": name, **query}, content=text.encode())


@pytest.fixture
def guard():
    return Guard(8420, "Ann")


@pytest.fixture
def connect(guard):
    def client_of(kb, *, admitted=True):
        client = Client(create_app(kb, guard), base_url=ORIGIN, headers={"origin": ORIGIN})
        if admitted:
            client.get(guard.link)
        return client

    return client_of


@pytest.fixture
def client(connect, kb):
    return connect(kb)


@pytest.fixture
def sqlite_client(connect, sqlite_kb):
    return connect(sqlite_kb)
