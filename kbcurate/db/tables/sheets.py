"""Imported sheets, kept cell for cell so that they can be exported as they came."""
