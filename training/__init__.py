"""Rebuilds the starter weights, and measures them on papers they have not seen."""
