"""Corpus text in a terminal."""

import re

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text that cannot steer the terminal."""
    return CONTROL.sub("\ufffd", text)
