"""Folders that lie beside the package in a checkout, and inside it in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def bundled(folder: str) -> Path:
    installed = PACKAGE / "bundled"
    return (installed if installed.is_dir() else PACKAGE.parent) / folder
