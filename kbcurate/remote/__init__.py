"""PubMed, PMC, Europe PMC and GROBID: the only network code."""

from kbcurate.remote.pubmed import fetch_articles

__all__ = ["fetch_articles"]
