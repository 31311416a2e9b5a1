"""The sentence methods that need an encoder."""

from typing import ClassVar

from kbcurate.extract.published.method import BIOBERT, SCIBERT, Settings
from kbcurate.extract.published.sentences import SentenceMethod
from kbcurate.models.encoder import Encoder
from kbcurate.models.finetuning import Schedule
from kbcurate.models.transformer import Objective, SentenceNetwork, TransformerScorer
from kbcurate.models.vectors import Learner, VectorScorer


class BertRanker(SentenceMethod):
    """Norman, section 4.0.1: relevance by regression, with BERT's default settings."""

    DEFAULTS: ClassVar[Settings] = {
        "encoder": BIOBERT,
        "text": "raw",
        "epochs": 3,
        "batch_size": 32,
        "learning_rate": 5e-5,
    }
    SCORER = TransformerScorer
    OBJECTIVE: ClassVar[Objective] = "regression"

    @classmethod
    def new_scorer(cls, settings: Settings) -> TransformerScorer:
        network = SentenceNetwork(Encoder.pretrained(settings["encoder"]))
        return TransformerScorer(network, cls.OBJECTIVE, Schedule.of(settings))


class BertClassifier(BertRanker):
    """Wadhwa, section 3: the ascertainment classifier."""

    DEFAULTS: ClassVar[Settings] = {
        **BertRanker.DEFAULTS,
        "encoder": SCIBERT,
        "epochs": 4,
        "learning_rate": 2e-5,
    }
    OBJECTIVE = "classification"


class Svm(SentenceMethod):
    """Wadhwa, table 4: a linear model on sentence vectors."""

    DEFAULTS: ClassVar[Settings] = {"encoder": SCIBERT, "text": "raw", "vectors": "weighted"}
    SCORER = VectorScorer
    LEARNER: ClassVar[Learner] = "svm"

    @classmethod
    def new_scorer(cls, settings: Settings) -> VectorScorer:
        encoder = Encoder.pretrained(settings["encoder"])
        return VectorScorer(encoder, cls.LEARNER, settings["vectors"])


class Logistic(Svm):
    LEARNER = "logistic"
