"""The public Python API. Its machinery is imported lazily, for a quick start."""

from kbcurate.api.curation import Curation
from kbcurate.api.evaluation import Evaluation
from kbcurate.api.learning import Learning
from kbcurate.api.overview import Overview
from kbcurate.api.papers import Papers
from kbcurate.api.sheets import Sheets
from kbcurate.api.suggesting import Suggesting
from kbcurate.api.vocabularies import Vocabularies


class KnowledgeBase(
    Papers, Sheets, Vocabularies, Learning, Evaluation, Suggesting, Curation, Overview
):
    """A team's knowledge base. Every command of the CLI is a method here."""
