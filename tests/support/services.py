"""Loopback stand-ins for NCBI, Europe PMC and GROBID, serving invented papers.

with Literature().serving(monkeypatch) as literature:
    literature.add("99000001", abstract="It rose.", pmc="It rose by half.")
"""

import threading
import time
from contextlib import contextmanager
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape


class Request(NamedTuple):
    path: str
    form: dict
    time: float


class StandIn:
    """`script` holds (status, body) replies, or None, to give before the usual ones."""

    def __init__(self):
        self.requests = []
        self.script = []

    @contextmanager
    def serving(self, monkeypatch):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                form = parse_form(self.headers.get("Content-Type", ""), body)
                request = Request(self.path, form, time.monotonic())
                stand_in.requests.append(request)
                scripted = stand_in.script.pop(0) if stand_in.script else None
                status, reply = scripted or stand_in.reply(request)
                reply = reply.encode() if isinstance(reply, str) else reply
                self.send_response(status)
                self.send_header("Retry-After", "0")
                self.send_header("Location", f"{stand_in.url}/elsewhere")
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply)

            do_GET = do_POST = answer  # noqa: N815

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            server.handle_error = lambda *_: None  # A client that has timed out is gone.
            self.url = f"http://127.0.0.1:{server.server_port}"
            # Both addresses are always set, so that no test can reach a real service.
            monkeypatch.setenv("KBCURATE_NCBI_URL", f"{self.url}/ncbi/")
            monkeypatch.setenv("KBCURATE_EUROPE_PMC_URL", f"{self.url}/europe")
            monkeypatch.setenv("KBCURATE_OFFLINE", "0")
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()


def parse_form(content_type, body):
    if not content_type.startswith("multipart/"):
        return dict(parse_qsl(body.decode()))
    message = BytesParser().parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    return {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
        for part in message.get_payload()
    }


def title_of(pmid):
    return f"Invented study {pmid}"


def jats(pmid, number, text):
    return (
        f'<article><front><article-meta><article-id pub-id-type="pmid">{pmid}</article-id>'
        f'<article-id pub-id-type="pmcid">PMC{number}</article-id><title-group>'
        f"<article-title>{title_of(pmid)}</article-title></title-group></article-meta></front>"
        + (f"<body><sec><title>Results</title><p>{escape(text)}</p></sec></body>" if text else "")
        + "</article>"
    )


class Literature(StandIn):
    """NCBI and Europe PMC."""

    def __init__(self):
        super().__init__()
        self.pubmed, self.pmc, self.europe = {}, {}, {}

    def add(self, pmid, abstract="An invented abstract.", pmc=None, europe=None):
        """`pmc` and `europe` are the full text there; `pmc=""` is a publisher's refusal."""
        number = f"98{pmid[2:]}"
        in_pmc = pmc is not None or europe is not None
        self.pubmed[pmid] = (
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>"
            f"<ArticleTitle>{title_of(pmid)}</ArticleTitle>"
            f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract>"
            "</Article></MedlineCitation><PubmedData><ArticleIdList>"
            + (f'<ArticleId IdType="pmc">PMC{number}</ArticleId>' if in_pmc else "")
            + "</ArticleIdList></PubmedData></PubmedArticle>"
        )
        if pmc is not None:
            self.pmc[number] = jats(pmid, number, pmc)
        if europe is not None:
            self.europe[f"/europe/PMC{number}/fullTextXML"] = jats(pmid, number, europe)

    def reply(self, request):
        if request.path != "/ncbi/efetch.fcgi":
            return (200, self.europe[request.path]) if request.path in self.europe else (404, "")
        ids = request.form["id"].split(",")
        if request.form["db"] == "pubmed":
            records = "".join(self.pubmed.get(pmid, "") for pmid in ids)
            return 200, f"<PubmedArticleSet>{records}</PubmedArticleSet>"
        unknown = '<error id="{0}">The following PMCID is not available: {0}</error>'.format
        articles = "".join(self.pmc.get(number) or unknown(number) for number in ids)
        return 200, f"<pmc-articleset>{articles}</pmc-articleset>"


class Grobid(StandIn):
    """Gives the last line of each "PDF" as its text, unless `replies` has that line."""

    def __init__(self):
        super().__init__()
        self.replies = {}
        self.before_reply = lambda: None

    def reply(self, request):
        if request.path == "/api/isalive":
            return 200, "true"
        if request.path != "/api/processFulltextDocument":
            return 404, ""
        self.before_reply()
        text = escape(request.form["input"].splitlines()[-1].decode())
        return self.replies.get(text) or (
            200,
            '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
            f"<title>Invented: {text}</title></titleStmt></fileDesc></teiHeader>"
            f"<text><body><div><head>Results</head><p>{text}</p></div></body></text></TEI>",
        )
