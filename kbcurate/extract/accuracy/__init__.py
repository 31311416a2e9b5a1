"""Sensitivity and specificity for each test and threshold, from text and tables."""

from kbcurate.extract.accuracy.extractor import AccuracyExtractor

__all__ = ["AccuracyExtractor"]
