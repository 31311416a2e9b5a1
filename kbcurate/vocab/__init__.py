"""Genes, variants, cancers, abbreviations and semantic types."""
