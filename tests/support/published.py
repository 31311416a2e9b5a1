"""Invented papers for the published methods, and a tiny encoder that needs no network."""

import csv
import random
import re
from functools import cache

from kbcurate.article import Article, Part, Sentence
from kbcurate.db.documents import store_document
from kbcurate.db.reviews import ensure_review
from kbcurate.db.studies import Identity, ensure_report
from kbcurate.extract.extractor import Label, Lesson, Task
from kbcurate.findings import Evidence, FieldValue, Risk

ASCERTAINMENT = Task("field", "ascertainment", passage=True)
GENES = ("ATM", "BRCA2", "CHEK2", "PALB2", "TP53", "MLH1")
TOWNS = ("Ashby", "Brill", "Corve", "Dunmow", "Elsted", "Frome")
RECRUITMENT = (
    "Patients were recruited from the {town} registry.",
    "We enrolled consecutive women at {town} hospital.",
)
FILLER = (
    "Samples were stored in {town} before sequencing.",
    "The weather in {town} played no part.",
    "Further work in {town} is needed.",
    "We thank the laboratory at {town}.",
    "Sequencing of {gene} covered {count} exons.",
)
RESULT = "The odds ratio for {gene} was {estimate} (95% CI {lower}-{upper}) in {count} carriers."
# Enough for an encoder that starts from random weights.
QUICK = {"epochs": "6", "learning_rate": "0.004", "batch_size": "8"}


def invent(number):
    """A paper, the position of its recruitment sentence, and its risk with its position."""
    draw = random.Random(number)
    estimate = draw.randint(21, 79) / 10
    risk = Risk(
        draw.choice(GENES),
        None,
        None,
        "OR",
        estimate,
        round(estimate - 1, 1),
        round(estimate + 2, 1),
    )
    recruitment = draw.choice(RECRUITMENT)
    body = draw.sample([recruitment, RESULT, *FILLER], len(FILLER) + 2)
    numbers = {"estimate": risk.estimate, "lower": risk.ci_lower, "upper": risk.ci_upper}
    texts = [
        text.format(town=draw.choice(TOWNS), gene=risk.gene, count=draw.randint(11, 94), **numbers)
        for text in body
    ]
    title = f"An invented study, number {number}"
    sentences = (Sentence(title, part=Part.TITLE), *(Sentence(t, part=Part.METHODS) for t in texts))
    article = Article(title, sentences, full_text=True, format="text", pmid=str(99000001 + number))
    return article, 1 + body.index(recruitment), risk, 1 + body.index(RESULT)


def passage_lesson(number):
    article, position, _, _ = invent(number)
    place = Evidence.of_sentence(article, position)
    label = Label(FieldValue("ascertainment", place.text), (place,))
    return Lesson(article, (label,), article.pmid, study=number)


def risk_lesson(number):
    article, _, risk, position = invent(number)
    label = Label(risk, (Evidence.of_sentence(article, position),))
    return Lesson(article, (label,), article.pmid, study=number)


def store_papers(kb, numbers, review=None):
    with kb.database.write(create=True) as transaction:
        review_id = review and ensure_review(transaction, review, "penetrance").id
        for number in numbers:
            article = invent(number)[0]
            ids = ensure_report(transaction, Identity.of(article), review_id)
            store_document(transaction, article, "invented", *ids)


def write_sheet(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def store_rows(kb, numbers, folder):
    rows = [("PMID", "Gene", "OR", "CI_Lower", "CI_Upper", "Ascertainment")]
    for article, position, risk, _ in map(invent, numbers):
        passage = article.sentences[position].text
        rows.append((article.pmid, risk.gene, risk.estimate, risk.ci_lower, risk.ci_upper, passage))
    kb.ingest(write_sheet(folder / "rows.csv", rows))


def tiny_encoder(tmp_path_factory):
    """A folder with a BERT of random weights, whose numbers are spelled digit by digit."""
    return _make_encoder(tmp_path_factory.getbasetemp() / "tiny-encoder")


@cache
def _make_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    torch.set_num_threads(1)
    text = " ".join((*GENES, *TOWNS, *RECRUITMENT, *FILLER, RESULT)).lower()
    words = sorted(set(re.findall(r"[a-z]\w*|[^\w\s]", text)))
    digits = [f"{prefix}{digit}" for prefix in ("", "##") for digit in range(10)]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *digits]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(
        vocab_size=len(pieces), intermediate_size=64, max_position_embeddings=66, **shape
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)
