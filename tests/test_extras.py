"""What a reader sees without the `practice` extra."""

import ast
import tomllib

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from packaging.requirements import Requirement

from fitbook.extras import PRACTICE
from fitbook.workbook.solutions import solution_code
from tools.notebooks import ROOT, chapter_paths, read

FIRST_CHAPTER_AT_WORK = "29"
UNINSTALL = f"""
import sys

class Absent:
    def find_spec(self, name, *_):
        if name in {sorted(PRACTICE)}:
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path.insert(0, Absent())
"""


def imports(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")[0]


def cells_importing(names, notebook):
    for place, cell in enumerate(notebook.cells):
        code = cell.source if cell.cell_type == "code" else solution_code(cell)
        if set(imports(code)) & set(names):
            yield place


def test_each_library_of_the_extra_has_its_message():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    extra = map(Requirement, project["project"]["optional-dependencies"]["practice"])
    here = [each for each in extra if not each.marker or each.marker.evaluate()]
    declared = {name for each in here for name in [each.name, *each.extras]}
    advised = {name for packages in PRACTICE.values() for name in packages.split()}
    assert advised == declared


def test_a_missing_library_gets_one_line_and_other_errors_are_left_alone():
    cells = [
        UNINSTALL + "import fitbook",
        "from imblearn.over_sampling import SMOTE",
        "import no_such_library",
    ]
    notebook = new_notebook(cells=[new_code_cell(code) for code in cells])
    NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    (ours,), (other,) = (cell.outputs for cell in notebook.cells[1:])
    (line,) = ours.traceback
    assert line.endswith("%pip install imbalanced-learn")
    assert "No module named 'no_such_library'" in other.traceback[-1]


@pytest.mark.parametrize("path", chapter_paths(), ids=lambda path: path.stem)
def test_the_extra_is_imported_late_enough(path):
    """After fitbook, which gives the message; in parts I to V, after the exercises."""
    notebook = read(path)
    earliest = min(cells_importing(["fitbook"], notebook))
    if not FIRST_CHAPTER_AT_WORK <= path.name < "primer":
        openings = [cell.source.split("\n")[0] for cell in notebook.cells]
        earliest = openings.index("## Quick questions")
    assert all(place > earliest for place in cells_importing(PRACTICE, notebook))
