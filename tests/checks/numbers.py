"""Every number in the text is one that its section printed, set or tested."""

import ast
import re
from functools import cache

from fitbook.workbook.book import tags
from fitbook.workbook.solutions import claims_code, solution_code
from tests.checks.cells import alt_text
from tests.checks.claims import plain, quoted
from tests.checks.markdown import CODE, MATH, without, without_tags
from tests.checks.quantities import NUMBER, quantities, value
from tests.checks.sections import OPENING, SUMMARY, label, sections
from tools.notebooks.claims import read_claims, written_numbers

GIVEN = re.compile(r"<!--\s*given:(.*?)-->", re.S)


def numbers_in(text):
    return [value(number) for number in NUMBER.finditer(text)]


def printed_numbers(outputs):
    for output in outputs:
        data = output.get("data", {})
        if "text/html" in data:
            text = without_tags(data["text/html"])
        elif "image/png" in data:
            text = ""
        else:
            text = output.get("text", data.get("text/markdown", data.get("text/plain")))
        yield from numbers_in(text or "")


@cache
def literals(code):
    return written_numbers(ast.parse(code))


def number_faults(notebook, solution=None, solution_outputs=()):
    """Check every cell but the solutions, or the one solution that has just run."""
    found = sections(notebook)
    for section in found:
        scope = found if section.title in (OPENING, SUMMARY) else [section]
        cells = [notebook.cells[position] for each in scope for position in each.cells]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        printed = list(printed_numbers([*outputs, *solution_outputs]))
        settings = list(_settings(section, cells))
        claims = [claim for cell in cells for claim in read_claims(claims_code(cell))]
        alts = [(place, alt_text(notebook.cells[place])) for place in section.cells]
        for position, text in section.passages + alts:
            cell = notebook.cells[position]
            if cell is not solution and (solution or "solution" in tags(cell)):
                continue
            marks = [*GIVEN.findall(cell.source), cell.metadata.get("given", "")]
            given = numbers_in(" ".join(marks))
            for number in _quantities(text, section, cell):
                if not (
                    number.value in given
                    or any(map(number.fits, printed))
                    or (number.may_be_setting and abs(number.value) in settings)
                    or any(_tests(claim, number, text) for claim in claims)
                ):
                    where = section if len(scope) == 1 else "the chapter"
                    fault = (
                        f'{number.words} is in no output of {where}: "{number.near}"'
                    )
                    yield f"{label(notebook, position)}: {fault}"


def _quantities(text, section, cell):
    is_prompt = section.part == "Exercises" and "solution" not in tags(cell)
    wholes = not is_prompt and section.part != "Sources"
    for number in quantities(without(CODE, text)):
        if not number.is_whole:
            yield number
    if wholes:
        yield from (
            n for n in quantities(without(MATH, without(CODE, text))) if n.is_whole
        )


def _settings(section, cells):
    """The numbers that the reader is handed, in open code or in a question."""
    for cell in cells:
        if cell.cell_type == "code":
            yield from () if "hide-input" in tags(cell) else literals(cell.source)
        elif "solution" in tags(cell):
            yield from literals(solution_code(cell))
        elif section.part == "Exercises":
            yield from map(abs, numbers_in(cell.source))
        elif "question" in tags(cell):
            asked = cell.source.partition("<details>")[0]
            yield from map(abs, numbers_in(asked))


def _tests(claim, number, text):
    """Whether the claim quotes this number here, and has it in its test as well."""
    words = quoted(claim)
    return (
        plain(words) in plain(text)
        and any(number.value == each.value for each in quantities(words))
        and any(number.fits(sign * n) for n in claim.numbers for sign in (1, -1))
    )
