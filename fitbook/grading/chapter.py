"""A chapter's exercises as an assignment."""

from contextlib import suppress
from dataclasses import asdict
from pprint import pformat

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from fitbook.exercises import RIGHT
from fitbook.grading.cells import Draft, answer_cell, given_cell, hidden_test_cell
from fitbook.grading.course import DATA, DRAWS, derived_seed
from fitbook.grading.problems import Problem, code_before_key, problems, setup_for
from fitbook.grading.prose import IN_THE_BOOK, standalone
from fitbook.grading.proving import Proof, Public, Unfit, form, on_public_rows, prove
from fitbook.grading.tables import as_files
from fitbook.grading.trial import CodeFailed
from fitbook.workbook.book import tags, title
from fitbook.workbook.keys import Key, stored_keys

POINTS = 1
OPENING = f"""\
These exercises come from *Fit and Check* (CC BY 4.0), but **the rows are not the \
book's**, so neither are the answers. Here `fb.load_…` reads the folder `{DATA}`, \
which must stay beside this notebook. {IN_THE_BOOK}

Run the cells in order, and put your answer in place of each `...`. Add cells if you \
like, but do not delete or copy an answer cell. Before you submit this notebook, \
restart the kernel, run all the cells, and save."""


def chapter_draft(chapter: NotebookNode, seed: int) -> Draft:
    """It has no cells if no exercise can carry marks."""
    everything, code = problems(chapter), code_before_key(chapter)
    public, unfit, needs_all = {}, {}, False
    for problem in everything:
        stored = stored_keys(chapter).get(problem.number)
        try:
            public[problem.number], is_whole = _public(problem, stored, code)
            needs_all |= is_whole
        except Unfit as why:
            unfit[problem.number] = str(why)

    def setup(chosen: list[Problem]) -> list[str]:
        return code if needs_all else setup_for(chosen, code)

    def settled(seed: int) -> Proof:
        """Leaving one out changes the code, so the rest are proved again."""
        chosen = [p for p in everything if p.number in public]
        dropped: dict[int, str] = {}
        while chosen:
            proof = prove(chosen, setup(chosen), public, seed)
            if not proof.unfit:
                proof.unfit = dropped
                return proof
            dropped |= proof.unfit
            chosen = [p for p in chosen if p.number in proof.keys]
        return Proof(unfit=dropped)

    proofs = [settled(derived_seed(seed, 0))]
    while proofs[-1].unfit and len(proofs) < DRAWS:
        proofs.append(settled(derived_seed(seed, len(proofs))))
    proof = min(proofs, key=lambda each: len(each.unfit))
    chosen = [p for p in everything if p.number in proof.keys]
    notes = [f"Exercise {p.number} is in, for {POINTS} point." for p in chosen]
    for number, reason in sorted((unfit | proof.unfit).items()):
        notes.append(f"Exercise {number} is left out: {reason}.")
    draft = Draft(notes=notes)
    if chosen:
        draft.cells = _cells(chapter, chosen, setup(chosen), proof.keys)
        for stem, table in proof.tables.items():
            draft.files |= as_files(stem, table)
    return draft


def _public(
    problem: Problem, stored: Key | None, code: list[str]
) -> tuple[Public, bool]:
    """Also whether it takes all the chapter's code to get the site's answer."""
    if any("by-hand" in tags(cell) for cell in problem.cells):
        raise Unfit("it is worked by hand, so other rows cannot change its answer")
    if stored is None:
        raise Unfit("its answer is code, which is the same on any rows")
    if stored.is_choice or stored.is_set:
        raise Unfit("it is a choice, whose options were written for the book's rows")
    for is_whole, setup in enumerate([setup_for([problem], code), code]):
        with suppress(CodeFailed):
            public = on_public_rows(problem, setup)
            if not public.lengths:
                raise Unfit("it uses no table, so other rows cannot change its answer")
            if public.key.exercise.feedback(stored.as_answer(stored.right)) == RIGHT:
                return public, bool(is_whole)
    raise Unfit("these libraries do not give the site's answer, even on its rows")


def _cells(
    chapter: NotebookNode, chosen: list[Problem], setup: list[str], keys: dict[int, Key]
) -> list[NotebookNode]:
    forms = {number: form(key) for number, key in keys.items()}
    start = f"from fitbook.grading import handout\n\nhandout.start_exercises({forms})"
    cells = [
        new_markdown_cell(f"# {title(chapter)}\n\n{OPENING}"),
        given_cell(f"# This assignment's tables, and each answer's form\n{start}"),
        new_markdown_cell("## From the chapter\n\nThe exercises need this code."),
        *map(given_cell, setup),
    ]
    if any("recipe" in problem.prompt for problem in chosen):
        for recipe in (c.source for c in chapter.cells if "recipe" in tags(c)):
            cells.append(new_markdown_cell(f"The recipe:\n\n```python\n{recipe}\n```"))
    cells.append(new_markdown_cell("## Exercises"))
    for problem in chosen:
        *leading, answer = problem.shown
        for cell in leading:
            if cell.cell_type == "code":
                cells.append(given_cell(cell.source))
            else:
                cells.append(new_markdown_cell(standalone(cell.source)))
        key = pformat(asdict(keys[problem.number]), sort_dicts=False)
        test = f"require_exercise({problem.number}, **\n{key})"
        cells.append(answer_cell(problem.number, answer.source))
        cells.append(hidden_test_cell(problem.number, POINTS, test))
    return cells
