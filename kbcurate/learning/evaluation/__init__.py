"""Comparing methods by cross-validation on a knowledge base's own papers."""
