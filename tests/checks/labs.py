"""A lab has its key, its hand-in cell, a conclusion, a rubric and a solution."""

import re

from fitbook.exercises import UNANSWERED
from fitbook.workbook.book import LABS, printed, tags
from fitbook.workbook.solutions import solution_code
from tests.checks.sections import label, sections
from tools.notebooks import is_lab
from tools.notebooks.running import TURNED_DOWN

CALL = re.compile(r"fb\.check\(\s*1,")
QUOTED_OUTPUT = re.compile(r"^```text\n(.*?)^```", re.M | re.S)


def lab_faults(path, notebook):
    if path.match(LABS) != is_lab(notebook):
        yield "a key with `fb.Lab` and a name like lab-1-name.ipynb go together"
    if not is_lab(notebook):
        return

    def tagged(tag):
        return [cell for cell in notebook.cells if tag in tags(cell)]

    if not any("@fb.answer_key(1)" in cell.source for cell in tagged("check")):
        yield "a lab's key is `@fb.answer_key(1)`"
    if [bool(CALL.search(cell.source)) for cell in tagged("exercise")] != [True]:
        yield "needs one cell tagged `exercise`, which calls `fb.check(1, …)`"
    if not all(printed(c).strip().endswith(UNANSWERED) for c in tagged("exercise")):
        yield f'the hand-in cell must print "{UNANSWERED}" as published'
    if [cell.cell_type for cell in tagged("conclusion")] != ["markdown"]:
        yield "needs one Markdown cell tagged `conclusion`"
    if "Rubric" not in [section.title for section in sections(notebook)]:
        yield 'needs a section "Rubric"'
    if tagged("recipe") or tagged("question"):
        yield "a lab has no recipe and no quick questions"
    hand_ins = [c for c in tagged("solution") if CALL.search(solution_code(c))]
    if not hand_ins or TURNED_DOWN in tags(hand_ins[-1]):
        yield "the solution's last `fb.check(1, …)` must be one that passes"
    for position, cell in enumerate(notebook.cells):
        is_folded = cell.cell_type == "markdown" and "<details>" in cell.source
        if "solution" in tags(cell) and not is_folded:
            yield f"{label(notebook, position)}: a step is Markdown, in `<details>`"


def quoted_output_faults(solution, said):
    """A step shows its output in a `text` block, which must be what it prints."""
    lines = {line.strip() for line in said.splitlines()}
    for block in QUOTED_OUTPUT.findall(solution.source):
        for line in filter(None, map(str.strip, block.splitlines())):
            if line not in lines:
                yield f'the solution does not print "{line}"'
