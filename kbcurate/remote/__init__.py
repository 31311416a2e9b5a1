"""Fetching papers, and calling GROBID."""

from kbcurate.remote.pubmed import fetch_articles

__all__ = ["fetch_articles"]
