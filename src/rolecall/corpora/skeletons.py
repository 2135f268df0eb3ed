"""PropBank's skeleton files: tags, trees and roles for words that are published elsewhere."""

import re

Rows = list[list[str]]


def blocks(text: str) -> list[list[str]]:
    """The lines of each sentence, in a file with blank lines between sentences."""
    return [re.split(r"\r?\n", block) for block in re.split(r"\r?\n\s*\n", text.strip()) if block]


def read_skeleton(text: str) -> list[Rows]:
    return [[line.split() for line in block] for block in blocks(text)]
