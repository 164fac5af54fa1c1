"""Running a notebook in a fresh kernel."""

import ast
import os
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from fitbook.claims import BROKEN
from fitbook.exercises import RIGHT, WRONG
from fitbook.labs import GAP
from fitbook.workbook.book import printed, tags
from fitbook.workbook.solutions import solution_code
from tools.notebooks import is_lab, solution_runner

# Notebooks run side by side, and on tables this small more threads only contend.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
TURNED_DOWN = "turned-down"  # the tag of a careless attempt in a lab's solution


class RunFailed(Exception):
    """A cell raised an error, or a claim broke. The message names the cell."""


def run(
    notebook: NotebookNode, folder: Path, environment: Mapping[str, str] = ONE_THREAD
) -> NotebookNode:
    """A copy of `notebook` with fresh outputs, run with `folder` as its directory."""
    fresh = deepcopy(notebook)
    client = NotebookClient(
        fresh,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        skip_cells_with_tag="",
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        client.execute(cwd=folder, env={**os.environ, **environment})
    except CellExecutionError as error:
        raise RunFailed(f"cell [{client.code_cells_executed}]: {error}") from None
    return with_claims_held(fresh)


def with_claims_held(fresh: NotebookNode) -> NotebookNode:
    broken = [
        f"cell [{cell.execution_count}]:\n{printed(cell)}"
        for cell in fresh.cells
        if BROKEN in printed(cell)
    ]
    if broken:
        raise RunFailed("".join(broken).rstrip())
    return fresh


def run_solved(
    notebook: NotebookNode,
    folder: Path,
    runner: Callable[[NotebookNode, Path], NotebookNode] = run,
) -> NotebookNode:
    """Like `run`, but then each solution runs, and must pass its check."""
    solved, in_lab = deepcopy(notebook), is_lab(notebook)
    solutions = [cell for cell in notebook.cells if "solution" in tags(cell)]
    solved.cells += [new_code_cell(solution_runner(c, in_lab)) for c in solutions]
    fresh = runner(solved, folder)
    for solution, cell in zip(solutions, fresh.cells[len(notebook.cells) :]):
        if fault := verdict_fault(solution, printed(cell), in_lab):
            raise RunFailed(f"{fault}:\n{printed(cell)}")
    return fresh


def verdict_fault(solution: NotebookNode, feedback: str, in_lab: bool) -> str:
    """What is amiss with the verdict that a solution got, or "" if nothing is."""
    if in_lab and TURNED_DOWN in tags(solution):
        was_scored = f"\n  {GAP} " in feedback
        if was_scored and WRONG in feedback and RIGHT not in feedback:
            return ""
        return "the careless attempt is not scored and turned down"
    is_checked = "fb.check(" in solution_code(solution) or WRONG in feedback
    if passes_check(feedback) or (in_lab and not is_checked):
        return ""
    return "the solution does not pass its check"


def passes_check(feedback: str) -> bool:
    return RIGHT in feedback and WRONG not in feedback


def with_values(notebook: NotebookNode, **values: object) -> NotebookNode:
    """A copy of `notebook` whose first `NAME = ...` for each name has a new value."""
    changed = deepcopy(notebook)
    for name, value in values.items():
        _assign(changed, name, value)
    return changed


def _assign(notebook: NotebookNode, name: str, value: object) -> None:
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        for statement in ast.parse(cell.source).body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=target)]) if target == name:
                    lines = cell.source.splitlines()
                    span = slice(statement.lineno - 1, statement.end_lineno)
                    lines[span] = [f"{name} = {value!r}"]
                    cell.source = "\n".join(lines)
                    return
    raise LookupError(f"The notebook never sets {name}")
