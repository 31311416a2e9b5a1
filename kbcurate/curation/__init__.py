"""Suggest, queue, decide, check and report."""
