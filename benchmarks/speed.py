"""Each speed target beside its baseline: python -m benchmarks.speed DATA [PART...]

Needs the `benchmarks` extra, and a machine with nothing else to do.
"""

import argparse
import itertools
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import baselines
from benchmarks.timing import (
    KBCURATE,
    command,
    cpu_seconds,
    duration,
    kbcurate,
    medians,
    print_header,
    print_row,
    wall_seconds,
)
from kbcurate import KnowledgeBase
from kbcurate.article import Article
from kbcurate.db.reviews import form_tasks
from kbcurate.extract.extractor import Extractor, Hints
from kbcurate.extract.methods import extractor_class
from kbcurate.models.ngrams import NgramScorer
from kbcurate.parallel import collect_garbage_rarely
from kbcurate.readers import read_file

COPIES_TO_INGEST = 2000
COPIES_TO_SUGGEST = 600
PDFS_TO_INGEST = 115


class Row(NamedTuple):
    work: str
    baseline: str
    ours: float
    theirs: float
    target: float | None  # The least that their time, divided by ours, should be.


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self._scratch, self._numbers = data, scratch, itertools.count()
        self.jats = sorted(data.glob("pdf/*.nxml")) + sorted(data.glob("*/unlabelled/*.nxml"))

    def database(self, copy_of: Path | None = None) -> Path:
        path = self._scratch / f"{next(self._numbers)}.db"
        if copy_of:
            shutil.copy(copy_of, path)
        else:
            kbcurate(path, "db", "upgrade")
        return path

    def ingested(self, *folders: str) -> Path:
        path = self.database()
        kbcurate(path, "ingest", *(self.data / folder for folder in folders))
        return path

    def copies(self, count: int) -> Path:
        """The JATS papers over and over, each copy as a study of its own."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        for number, path in zip(range(count), itertools.cycle(self.jats)):
            text = re.sub(rb"<article-id .*?</article-id>", b"", path.read_bytes())
            text = text.replace(b"<article-title>", b"<article-title>Copy %d: " % number, 1)
            (folder / f"PMID_{97_000_000 + number}.nxml").write_bytes(text)
        return folder

    def pdfs(self, count: int) -> Path:
        """The PDFs over and over. Each copy is read in full, though it adds no study."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        for number, path in zip(range(count), itertools.cycle(sorted(self.data.glob("pdf/*.pdf")))):
            shutil.copy(path, folder / f"copy{number}.pdf")
        return folder

    @cached_property
    def screening(self) -> Path:
        return self.ingested("dta/training")

    @cached_property
    def labelled(self) -> tuple[list[str], list[list[bool]]]:
        """The screened abstracts' sentences, and each field's distant labels for them."""
        with KnowledgeBase(self.database(self.screening)) as kb:
            fields = [coverage.task for coverage in kb.label()]
            with kb.database.read() as transaction:
                sentences = transaction.rows("SELECT document_id, position, text FROM kb_sentence")
                labels = transaction.rows(
                    "SELECT task, document_id, sentence_position FROM kb_distant_label"
                )
        matched = set(map(tuple, labels))
        by_field = [[(field, *row[:2]) in matched for row in sentences] for field in fields]
        return [row.text for row in sentences], by_field

    @cached_property
    def norman(self) -> tuple[baselines.Norman, float]:
        """Norman's model for three fields, and the time that it took to train."""
        labelled, start = self.labelled, time.process_time()
        return baselines.Norman(*labelled), time.process_time() - start


def suggesting(bench: Bench) -> Iterator[Row]:
    encode = baselines.bert_pass()
    sentences, (labels, *_) = bench.labelled
    rankers = {
        "Norman's model, one field": (bench.norman[0], 3),
        "our faster `--method ngram`": (
            NgramScorer().fit(sentences, labels, [1] * len(labels)),
            None,
        ),
    }
    for form in ("penetrance", "dta"):
        paths = sorted((bench.data / form / "unlabelled").iterdir())
        articles = [article for path in paths for article in read_file(path)]
        texts = [[sentence.text for sentence in article.sentences] for article in articles]
        with KnowledgeBase(bench.database()) as kb, kb.database.read() as transaction:
            extractors = [extractor_class(t).start(t) for t in form_tasks(transaction, form)]

        ours = cpu_seconds(partial(extract, articles, extractors)) / len(articles)
        work = f"All {form} suggestions for a full text"
        # BERT reads two of the papers, and its time is scaled to the average paper's length.
        share = sum(map(len, texts[:2])) / (sum(map(len, texts)) / len(texts))
        bert = sum(cpu_seconds(partial(encode, paper)) for paper in texts[:2]) / share
        yield Row(work, "one BERT-base pass", ours, bert, 300)
        for name, (ranker, target) in rankers.items():
            theirs = sum(cpu_seconds(partial(ranker.score, paper)) for paper in texts)
            yield Row(work, name, ours, theirs / len(texts), target)


def extract(articles: Sequence[Article], extractors: Sequence[Extractor]) -> None:
    for article, extractor in itertools.product(articles, extractors):
        extractor.extract(article, Hints())


def starting(bench: Bench) -> Iterator[Row]:
    path = bench.ingested("penetrance/unlabelled", "dta/articles")
    with KnowledgeBase(path) as kb:
        entries = list(kb.suggest(all_studies=True))
    ids = (entry.id for entry in entries)
    pmids = itertools.cycle(dict.fromkeys(entry.pmid for entry in entries if entry.pmid))
    fresh = bench.ingested("penetrance/unlabelled", "dta/articles")
    commands = {
        "`suggest --pmid`": (lambda: kbcurate(fresh, "suggest", "--pmid", next(pmids)), 2),
        "`--help`": (partial(command, *KBCURATE, "--help"), 0.7),
        "`pending`": (partial(kbcurate, path, "pending"), 1.4),
        "`approve`": (lambda: kbcurate(path, "approve", next(ids), "--by", "ann"), 1.4),
    }
    for name, (work, most) in commands.items():
        ours, theirs = medians(work, partial(command, sys.executable, "-c", "import sqlmodel"))
        yield Row(f"{name}, whole process", "`import sqlmodel`", ours, theirs, 1 / most)


def reading(bench: Bench) -> Iterator[Row]:
    by_size = sorted(bench.jats, key=lambda path: path.stat().st_size)
    half = len(by_size) // 2
    for size, paths in (("short", by_size[:half]), ("long", by_size[half:])):

        def each(work, repeats: int, paths: list[Path] = paths) -> float:
            return cpu_seconds(lambda: [work(path) for path in paths], repeats) / len(paths)

        ours = each(lambda path: list(read_file(path)), 5)
        theirs = each(partial(baselines.read_jats, split=baselines.split_with_sentencex), 5)
        yield Row(f"Reading a {size} JATS paper", "pubmed_parser, sentencex", ours, theirs, 1)
        with KnowledgeBase(bench.database()) as kb:
            kb.ingest(*(by_size[half:] if size == "short" else by_size)[:1])
            ours = cpu_seconds(partial(kb.ingest, *paths, workers=1)) / len(paths)
        theirs = each(partial(baselines.read_jats, split=baselines.split_with_pysbd), 1)
        yield Row(f"Ingesting a {size} JATS paper", "pubmed_parser, pysbd", ours, theirs, 6)


def learning(bench: Bench) -> Iterator[Row]:
    with KnowledgeBase(bench.database(bench.screening)) as kb:
        with kb.database.read() as transaction:
            sentences = transaction.rows(
                "SELECT study_id, text FROM kb_sentence JOIN kb_document d ON d.id = document_id "
                "ORDER BY study_id"
            )
            values = transaction.rows(
                "SELECT study_id, group_concat(value, '; ') FROM kb_entry "
                "JOIN kb_field_value ON entry_id = id GROUP BY study_id, field"
            )
        theirs = cpu_seconds(partial(baselines.label_in_memory, sentences, values), 2)
        baseline = "scikit-learn in memory"
        yield Row("`label`, 4,632 abstracts", baseline, cpu_seconds(kb.label), theirs, 0.5)
        yield Row("`label` again", baseline, cpu_seconds(kb.label), theirs, 0.5)
        ours = cpu_seconds(kb.train)
    yield Row("`train`, three fields", "Norman's model, three fields", ours, bench.norman[1], 4)


def two_cores(bench: Bench) -> Iterator[Row]:
    def both(name: str, start: Path, *arguments: object) -> Row:
        one, two = (
            wall_seconds(partial(kbcurate, bench.database(start), *arguments, "--workers", count))
            for count in (1, 2)
        )
        return Row(f"{name} on two cores", "one core", two, one, 1.7)

    empty, papers = bench.database(), bench.copies(COPIES_TO_INGEST)
    yield both(f"`ingest`, {COPIES_TO_INGEST:,} JATS papers,", empty, "ingest", papers)
    yield both(f"`ingest`, {PDFS_TO_INGEST} PDFs,", empty, "ingest", bench.pdfs(PDFS_TO_INGEST))
    kbcurate(empty, "ingest", bench.copies(COPIES_TO_SUGGEST))
    yield both(f"`suggest`, {COPIES_TO_SUGGEST} full texts,", empty, "suggest", "--all", "--json")


PARTS = {part.__name__: part for part in (suggesting, starting, reading, learning, two_cores)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}")
    arguments = parser.parse_args()
    collect_garbage_rarely()  # As the command does; the baselines gain from it too.
    print_header("Work", "Baseline", "Ours", "Theirs", "Times as fast", "Target")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data, Path(scratch))
        for name in arguments.parts or PARTS:
            for work, baseline, ours, theirs, target in PARTS[name](bench):
                ratio = theirs / ours
                verdict = f"{target:.3g}{', missed' * (ratio < target)}" if target else ""
                print_row(
                    [work, baseline, duration(ours), duration(theirs), f"{ratio:.3g}", verdict]
                )


if __name__ == "__main__":
    main()
