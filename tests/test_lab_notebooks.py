"""The checks of a lab's notebook, and that none of their allowances reach a chapter."""

from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from fitbook.exercises import RIGHT, WRONG
from tests.checks.cells import cell_faults
from tests.checks.labs import lab_faults, quoted_output_faults
from tools.notebooks.running import TURNED_DOWN, run_solved, verdict_fault

PATH = Path("chapters/lab-1-tiny.ipynb")
KEY = """@fb.answer_key(1)
def _key():
    def guess(rows, new_rows):
        return [rows.y.mean()] * len(new_rows)

    return fb.Lab(
        fb.make_exp(0), target="y", seed=0, baseline=(guess, ["x"]), reference=0,
        metric=lambda actual, predicted: abs(actual - predicted).mean(), name="MAE",
        higher_is_better=False, share=0.5,
    )"""
SCORED = f"{WRONG}\n  Gap  1"


def step(code, *tags):
    source = f"<details>\n\n```python\n{code}\n```\n\n</details>"
    return new_markdown_cell(source, metadata={"tags": ["solution", *tags]})


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    cells = {
        "setup": new_code_cell("import fitbook as fb"),
        "key": new_code_cell(KEY, metadata={"tags": ["check"]}),
        "empty": new_code_cell(),
        "hand-in": new_code_cell("fb.check(1, ...)", metadata={"tags": ["exercise"]}),
        "conclusion": new_markdown_cell("Yours.", metadata={"tags": ["conclusion"]}),
        "rubric": new_markdown_cell("## Rubric"),
        "model": step("truth = lambda rows, new: fb.exp_truth(new.x)"),
        "careless": step("fb.check(1, truth, ['x'], 9)", TURNED_DOWN),
        "careful": step("fb.check(1, truth, ['x'], 1.6)"),
    }
    notebook = new_notebook(cells=list(cells.values()))
    return dict(zip(cells, run_solved(notebook, tmp_path_factory.mktemp("lab")).cells))


def without(cells, name=None):
    return new_notebook(cells=[cell for key, cell in cells.items() if key != name])


def test_a_sound_lab_passes(cells):
    assert not [*lab_faults(PATH, without(cells)), *cell_faults(without(cells))]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("key", "go together"),
        ("hand-in", "tagged `exercise`"),
        ("conclusion", "tagged `conclusion`"),
        ("rubric", "Rubric"),
        ("careful", "one that passes"),
    ],
)
def test_a_missing_part_is_named(cells, name, message):
    (fault,) = lab_faults(PATH, without(cells, name))
    assert message in fault


def test_a_chapter_cannot_be_a_lab_or_have_an_empty_cell(cells):
    assert list(lab_faults(Path("chapters/01-tiny.ipynb"), without(cells)))
    assert list(cell_faults(new_notebook(cells=[new_code_cell()])))


@pytest.mark.parametrize(
    ("cell", "said", "in_lab"),
    [
        (step("fb.check(1, x)", TURNED_DOWN), f"{RIGHT}\n  Gap  1", True),
        (step("fb.check(1, x)", TURNED_DOWN), f"{WRONG} No such column.", True),
        (step("fb.check(1, x)"), SCORED, True),
        (step("fb.check(1, x)"), "", True),
        (step("fb.check(1, x)", TURNED_DOWN), SCORED, False),
        (step("x = 1"), "", False),
    ],
)
def test_a_wrong_verdict_is_a_fault(cell, said, in_lab):
    assert verdict_fault(cell, said, in_lab)


def test_quoted_output_must_be_printed():
    cell = new_markdown_cell("```text\nGap 0.5\n```")
    assert not list(quoted_output_faults(cell, "Score 1\n  Gap 0.5\n"))
    assert list(quoted_output_faults(cell, "Gap 0.51\n"))
