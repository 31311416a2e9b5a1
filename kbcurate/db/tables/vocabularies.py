"""Imported vocabularies."""
