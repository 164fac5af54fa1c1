"""Finding the chapters and reading their cells."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from fitbook.workbook.book import LABS, PRIMERS, is_called, reading_order, tags
from fitbook.workbook.solutions import claims_code, solution_code

ROOT = Path(__file__).parents[2]
CAPTION = "> **Figure.** "


def chapter_paths(wanted: str | None = None, *, root: Path = ROOT) -> list[Path]:
    """Every notebook in reading order, or the one with this number or name."""
    paths = sorted((root / "chapters").glob("*.ipynb"), key=reading_order)
    if not wanted:
        return paths
    chosen = [p for p in paths if is_called(p, wanted)]
    if not chosen:
        raise SystemExit(
            f"There is no chapter {wanted}. "
            "Give a number or a name, as in CHAPTER=10, CHAPTER=lab-1 "
            "or CHAPTER=primer-python."
        )
    return chosen


def chapter_number(path: Path) -> str:
    """What a page's figure numbers begin with: "7" for chapter 07, "P2" for the second
    primer, "L1" for lab 1, and "" for any other page."""
    if path.match(LABS):
        return f"L{path.name.split('-')[1]}"
    if path.match(PRIMERS):
        return f"P{sorted(path.parent.glob(PRIMERS)).index(path) + 1}"
    digits = re.match(r"\d+", path.name)
    return str(int(digits[0])) if digits else ""


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def is_lab(notebook: NotebookNode) -> bool:
    return any("check" in tags(c) and "fb.Lab(" in c.source for c in notebook.cells)


def figures(cell: NotebookNode) -> list[NotebookNode]:
    """The outputs of a cell that are pictures. A slider counts once."""
    return [
        output
        for output in cell.get("outputs", [])
        if any(kind.startswith("image/") for kind in output.get("data", {}))
    ]


def caption(cell: NotebookNode) -> str:
    """The words of a caption cell, or "" for any other cell."""
    if cell.cell_type != "markdown" or not cell.source.startswith(CAPTION):
        return ""
    return re.sub(r"\n> ?", " ", cell.source.removeprefix(CAPTION))


def solution_runner(cell: NotebookNode, in_lab: bool = False) -> str:
    """Code that runs a solution and its claims on a copy of the kernel's names.
    The steps of a lab's solution share one copy."""
    code = f"{solution_code(cell)}\n{claims_code(cell)}"
    names = "dict(globals())"
    if in_lab:
        names = f"globals().setdefault('_solution_names', {names})"
    return f"exec({code!r}, {names})"


def anchor(heading: str) -> str:
    """The link target of a heading. This is JupyterLab's rule; the site follows it."""
    return heading.replace(" ", "-")
