"""Each exercise has its key, its empty answer cell and its solution."""

import ast
import re

from fitbook.exercises import UNANSWERED
from fitbook.workbook.book import printed, tags
from fitbook.workbook.keys import stored_keys
from fitbook.workbook.solutions import solution_code
from tests.checks.sections import label, sections
from tools.notebooks import is_lab
from tools.notebooks.keys import labels
from tools.notebooks.questions import split_options

KEY_HEADING = "# The answer key."
PLACES = {"one": 1, "two": 2, "three": 3, "four": 4}
ASKS_DECIMALS = re.compile(rf"\b({'|'.join(PLACES)}) decimals?\b")


def exercise_faults(notebook):
    keys = {}
    for position, cell in enumerate(notebook.cells):
        if "check" in tags(cell):
            keys |= {
                _key_number(s): ast.unparse(s) for s in ast.parse(cell.source).body
            }
            for fault in _key_faults(cell, keys):
                yield f"{label(notebook, position)}: {fault}"
    if is_lab(notebook):
        return  # its hand-in has a shape of its own, which `lab_faults` checks
    for section in sections(notebook):
        for position in section.cells:
            if "exercise" in tags(notebook.cells[position]):
                faults = [
                    *_answer_faults(notebook.cells, position, section, keys),
                    *_form_faults(notebook, position, section),
                ]
                yield from (f"{label(notebook, position)}: {each}" for each in faults)


def _number(section):
    return "".join(re.findall(r"^Exercise (\d+)", section.title))


def _form_faults(notebook, position, section):
    """What the site needs to take the answer in the page."""
    prompt, cell = notebook.cells[position - 1 : position + 1]
    key = stored_keys(notebook).get(int(_number(section) or 0))
    if not key:
        if "by-hand" in tags(cell):
            yield "is tagged by-hand, but only Python can check its answer"
    elif key.is_choice:
        if not set(key.right) <= set(split_options(prompt.source)[1]):
            yield 'each option needs a paragraph of the prompt that opens "**a.** "'
    elif not key.is_set and 1 < len(key.right) != len(labels(cell)):
        yield "name each value in a comment, as in `answer = ...  # [low, high]`"


def _key_number(statement):
    marks = " ".join(map(ast.unparse, getattr(statement, "decorator_list", [])))
    number = re.fullmatch(r"fb\.answer_key\((\d+)\)", marks)
    return number and number[1]


def _key_faults(cell, keys):
    if None in keys:
        yield "holds more than `@fb.answer_key` functions, so a name could clash"
    # A folded cell shows its first line.
    if "hide-input" not in tags(cell) or not cell.source.startswith(KEY_HEADING):
        yield f'must be tagged hide-input, and begin "{KEY_HEADING}"'


def _answer_faults(cells, position, section, keys):
    number = _number(section)
    call = re.compile(rf"fb\.check\(\s*{number},")
    if number not in keys or not call.search(cells[position].source):
        yield "its heading, its `fb.check` and an answer key must share one number"
    if not printed(cells[position]).strip().endswith(UNANSWERED):
        yield f'the answer cell must print "{UNANSWERED}" as published'
    solutions = [c for c in cells[position + 1 : position + 2] if "solution" in tags(c)]
    if not solutions or "<details>" not in solutions[0].source:
        yield "a folded solution must follow the answer cell"
    elif not call.search(solution_code(solutions[0])):
        yield "the solution must call the same check as the answer cell"
    prompt = " ".join(text for place, text in section.passages if place < position)
    for places in map(PLACES.get, ASKS_DECIMALS.findall(prompt)):
        if f"decimals={places}" not in keys.get(number, ""):
            yield f"the prompt asks for decimals={places}, and its key does not"
