"""Claims quote the text and stay out of the way. An `assert` only shows equality."""

import ast
import re

from fitbook.workbook.book import tags
from fitbook.workbook.solutions import claims_code, solution_code
from tests.checks.markdown import blocks, unmarked
from tests.checks.sections import SUMMARY, label, sections
from tools.notebooks.claims import is_claim, read_claims

HEADING = "# Checks of this section's claims"
FEWEST_WORDS = 3
EQUALITY_TESTS = {"isclose", "allclose", "array_equal", "equals"}


def plain(text):
    return " ".join(unmarked(text).replace("’", "'").casefold().split())


def quoted(claim):
    """A claim's words, as they would stand in a passage."""
    # The leading word keeps "1. " or "- " from beginning a list.
    return "".join(text for _, text in blocks(f"x {claim.words}"))[2:]


def claim_faults(notebook):
    found = sections(notebook)
    for section in found:
        passages = section.passages + found[0].passages * (section.title == SUMMARY)
        text = " ¶ ".join(plain(passage) for _, passage in passages)
        for position in section.cells:
            cell = notebook.cells[position]
            faults = [*_open_faults(cell), *_code_faults(claims_code(cell))]
            if "claims" in tags(cell):
                faults += _cell_faults(cell, is_last=position == section.cells[-1])
            for claim in read_claims(claims_code(cell)):
                faults += _quote_faults(claim, text, section)
            yield from (f"{label(notebook, position)}: {fault}" for fault in faults)


def _quote_faults(claim, text, section):
    words = plain(quoted(claim))
    # Neither end may stop inside a word or a number.
    whole = rf"(?<![\w−])(?<!\d[.,]){re.escape(words)}(?![\w%]|[.,]\d)"
    count = len(re.findall(whole, text))
    if len(words.split()) < FEWEST_WORDS:
        yield f'"{claim.words}" is too short to carry a claim'
    elif count == 0:
        yield f'"{claim.words}" is not in the text of {section}'
    elif count > 1:
        yield f'"{claim.words}" stands {count} times in {section}: quote more'


def _cell_faults(cell, is_last):
    if "hide-input" not in tags(cell) or not cell.source.startswith(HEADING):
        yield f'must be tagged hide-input, and begin "{HEADING}"'
    if not is_last:
        yield "a section's claims go in one cell, its last"
    if cell.outputs:
        yield "claims that hold print nothing"


def _code_faults(code):
    for statement in ast.parse(code).body:
        is_helper = isinstance(statement, ast.FunctionDef) and statement.name[0] == "_"
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        if not (is_helper or is_import or is_claim(statement)):
            start = ast.unparse(statement)[:40]
            yield f"`{start}` is not an import, a `def _…` or a claim with a function"


def _open_faults(cell):
    """Claims and asserts that stand where they should not."""
    code = cell.source if cell.cell_type == "code" else ""
    code += solution_code(cell) if "solution" in tags(cell) else ""
    if "fb.claim(" in code and "claims" not in tags(cell):
        yield "has a claim outside a claims cell"
    for node in ast.walk(ast.parse(code)):
        if not isinstance(node, ast.Assert):
            continue
        if "hide-input" in tags(cell) or not _is_equality(node.test):
            yield f"`{ast.unparse(node)[:50]}` guards the prose: make it a claim"
        elif not node.msg:
            yield f"`{ast.unparse(node)[:50]}` needs a message"


def _is_equality(test):
    match test:
        case ast.BoolOp(ast.And(), parts):
            return all(map(_is_equality, parts))
        case ast.Call(ast.Attribute(inner, "all"), []):
            return _is_equality(inner)
        case ast.Call(ast.Attribute(attr=name), [*_, other]):
            return name in EQUALITY_TESTS and not isinstance(other, ast.Constant)
        case ast.Compare(_, [ast.Eq()], [other]):
            return not isinstance(other, ast.Constant)
    return False
