import subprocess
import sys
import threading

import pytest

from kbcurate.errors import InputError
from kbcurate.remote import grobid
from tests.support.services import Grobid


@pytest.fixture
def server(monkeypatch):
    with Grobid().serving(monkeypatch) as stand_in:
        yield stand_in


@pytest.fixture
def read(server, tmp_path):
    def read_texts(*texts):
        paths = [tmp_path / f"{number}.pdf" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(b"%PDF-1.4\n" + text.encode())
        outcomes = dict(grobid.read_pdfs(paths, server.url + "/"))
        assert list(outcomes) == paths
        return list(outcomes.values())

    return read_texts


def test_several_pdfs_are_read_at_a_time_and_crossref_is_not_asked(server, read):
    server.before_reply = threading.Barrier(grobid.AT_A_TIME, timeout=30).wait
    texts = [f"Paper {number} is naïve." for number in range(3 * grobid.AT_A_TIME)]

    assert [article.sentences[-1].text for article in read(*texts)] == texts
    assert {request.form["consolidateHeader"] for request in server.requests[1:]} == {b"0"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((204, ""), "run OCR"),
        ((200, '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text/></TEI>'), "run OCR"),
        ((500, "[NO_BLOCKS] PDF parsing resulted in empty content"), "run OCR"),
        ((500, "[BAD_INPUT_DATA] conversion failed"), "damaged"),
        ((500, "[GENERAL] An exception occurred"), "HTTP 500"),
        ((200, "<html><body><p>Please sign in.</p></body></html>"), "no TEI"),
        ((503, ""), "busy"),
    ],
)
def test_a_pdf_that_fails_does_so_alone_and_with_its_cause(server, read, reply, cause):
    server.replies["Bad."] = reply

    bad, good = read("Bad.", "Good.")

    assert "0.pdf" in str(bad)
    assert cause in str(bad)
    assert good.sentences[-1].text == "Good."
    assert len(server.requests) == 2 + (grobid.BUSY_TRIES if reply[0] == 503 else 1)


def test_a_busy_server_gets_the_whole_pdf_again(server, read):
    server.script = [None, (503, ""), (503, "")]

    assert read("At last.")[0].sentences[-1].text == "At last."


def test_a_time_out_is_called_one(server, read, monkeypatch):
    monkeypatch.setattr(grobid, "SECONDS_PER_PDF", 0.05)
    finished = threading.Event()
    server.before_reply = finished.wait

    (error,) = read("Slow.")
    finished.set()

    assert "did not answer within" in str(error)


@pytest.mark.parametrize(
    ("reply", "cause"), [((503, "false"), "still starting"), ((200, "<html/>"), "not GROBID")]
)
def test_no_pdf_is_sent_to_what_is_not_a_ready_server(server, read, reply, cause):
    server.script = [reply]

    assert all(cause in str(error) for error in read("One.", "Two."))
    assert len(server.requests) == 1


def test_offline_or_without_a_url_nothing_is_sent(server, read, monkeypatch):
    monkeypatch.setenv("KBCURATE_OFFLINE", "1")

    assert "KBCURATE_OFFLINE" in str(read("One.")[0])
    assert server.requests == []
    with pytest.raises(InputError, match="not a URL"):
        list(grobid.read_pdfs([], server.url.removeprefix("http://")))


def test_importing_the_client_leaves_logging_alone():
    check = (
        "import logging, kbcurate.remote.grobid; print(logging.root.level, logging.root.handlers)"
    )

    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "30 []"
