"""PubMed, PMC, Europe PMC and GROBID: the only network code."""
