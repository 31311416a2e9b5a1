"""Distant labels, training and evaluation."""
