"""Risk objects from a paper's sentences and tables."""

from kbcurate.extract.risks.extractor import RiskExtractor

__all__ = ["RiskExtractor"]
