"""Bytes to text, for files that do not state their encoding."""

lazy from bs4.dammit import UnicodeDammit


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, without its byte-order mark."""
    # Tried in order. Detectors that guess by statistics misread short files.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return (decoded or "") if data else ""
