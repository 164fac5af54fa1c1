"""The answer keys as plain values. Like outputs, they are stored by a run, so that the
site can check an answer without Python."""

import re

from nbformat import NotebookNode

from fitbook.workbook.book import tags
from fitbook.workbook.keys import STORED

PRINT_KEYS = "from fitbook.exercises import plain_keys; print(plain_keys())"
BLANK = re.compile(r"= \.\.\.(?:, \.\.\.)* *(?:# *(.*))?$", re.M)


def store_keys(notebook: NotebookNode, printed: str) -> None:
    for cell in notebook.cells:
        if "check" in tags(cell):
            cell.metadata[STORED] = printed.strip()


def labels(cell: NotebookNode) -> list[str]:
    """What the comment beside an answer cell's `...` calls each of its values."""
    comment = "".join(BLANK.findall(cell.source)).strip()
    names = re.sub(r"^[\[(](.*)[\])]$", r"\1", comment)
    return names.split(", ") if names else []
