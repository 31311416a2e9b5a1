"""Transformer scoring against a plain padded loop: python -m benchmarks.encoder DATA

Both sides run the same fine-tuned weights over the same sentences of full texts.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from scipy.stats import spearmanr
from transformers import AutoTokenizer

from benchmarks.methods import MINILM
from kbcurate.models.encoder import Encoder
from kbcurate.models.finetuning import Schedule
from kbcurate.models.transformer import WINDOW, SentenceNetwork, TransformerScorer
from training.corpus import labelled_papers

BATCH = 32
TRAINING_SENTENCES = 128
TOP = 10


def padded_loop(name: str, network: SentenceNetwork) -> Callable[[Sequence[str]], list[float]]:
    tokenizer = AutoTokenizer.from_pretrained(name)

    @torch.no_grad()
    def score(texts: Sequence[str]) -> list[float]:
        scores = []
        for start in range(0, len(texts), BATCH):
            batch = tokenizer(
                texts[start : start + BATCH],
                padding="max_length",
                truncation=True,
                max_length=WINDOW,
                return_tensors="pt",
            )
            encoded = network.encoder.model(**batch.to(network.encoder.device)).last_hidden_state
            scores += network.head["relevance"](encoded[:, 0]).sigmoid()[:, 0].tolist()
        return scores

    return score


def timed(
    score: Callable[[Sequence[str]], list[float]], texts: Sequence[str]
) -> tuple[list[float], float]:
    score(texts[:2])
    started = time.process_time()
    return score(texts), len(texts) / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", default=MINILM)
    parser.add_argument("--sentences", type=int, default=400)
    arguments = parser.parse_args()

    papers = [p for p in labelled_papers(arguments.data, "dta") if p.labels["text"] == "full"]
    sentences = [sentence.text for paper in papers for sentence in paper.article.sentences]
    random.Random(0).shuffle(sentences)
    seen, texts = sentences[-TRAINING_SENTENCES:], sentences[: arguments.sentences]
    # Any signal will do, so that scores spread as a trained model's do.
    labels = ["%" in text for text in seen]
    network = SentenceNetwork(Encoder.pretrained(arguments.encoder))
    untrained = TransformerScorer(network, schedule=Schedule(1, 8, 5e-5))
    scorer = untrained.fit(seen, labels, [1.0] * len(seen))

    plain, plain_rate = timed(padded_loop(arguments.encoder, scorer.network), texts)
    ours, our_rate = timed(scorer.score, texts)
    tops = [set(sorted(range(len(texts)), key=s.__getitem__)[-TOP:]) for s in (plain, ours)]
    print(f"Sentences a CPU-second: {our_rate:.1f}, padded {plain_rate:.1f}")
    print(f"Ratio: {our_rate / plain_rate:.1f}")
    print(f"Rank correlation: {spearmanr(plain, ours).statistic:.4f}")
    print(f"Shared among the top {TOP}: {len(tops[0] & tops[1])}")


if __name__ == "__main__":
    main()
