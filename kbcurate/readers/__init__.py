"""A reader for each file format."""

from kbcurate.readers.files import read_bytes, read_file, recognise

__all__ = ["read_bytes", "read_file", "recognise"]
