"""Scorers behind one small protocol."""
