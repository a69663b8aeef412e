"""Finds the folders that ship beside the code."""

from pathlib import Path
from typing import Literal


def resource(name: Literal["templates", "migrations"]) -> Path:
    """Return the folder, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
