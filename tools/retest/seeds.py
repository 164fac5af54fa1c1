"""Check that the claims survive other seeds: `make test-seeds`.

Hundreds of runs would spend half their time starting kernels and painting pictures
that nobody compares. So each run is a fork of one process that has done the imports,
and its figures are built but not painted.
"""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import cast
from unittest.mock import patch

from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat import NotebookNode
from nbformat.v4 import new_output
from PIL import Image

from tools.notebooks import chapter_paths, read
from tools.notebooks.running import (
    ONE_THREAD,
    RunFailed,
    run_solved,
    with_claims_held,
    with_values,
)

OTHER_SEEDS = range(1, 11)  # the chapters are published with SEED = 0
SLOW_IMPORTS = [
    "tools.notebooks.running",
    "seaborn",
    "sklearn.ensemble",
    "sklearn.linear_model",
]


def run_here(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Fill `notebook` with what it prints. This process is unfit for another after."""
    os.chdir(folder)
    sys.path.insert(0, "")
    shell = InteractiveShell.instance()
    cast(DisplayFormatter, shell.display_formatter).active_types = ["text/plain"]
    blank = Image.new("RGB", (2, 2))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    with patch("fitbook.sliders._pixels", return_value=blank):
        for count, cell in enumerate(cells, 1):
            with capture_output() as captured:
                worked = shell.run_cell(cell.source).success
            if not worked:
                raise RunFailed(f"cell [{count}]: {captured.stdout}")
            cell.execution_count = count
            cell.outputs = [new_output("stream", text=captured.stdout)]
    return with_claims_held(notebook)


def failure(job: tuple[Path, int]) -> str:
    """Why a chapter fails under a seed, or "" if it does not."""
    path, seed = job
    try:
        run_solved(with_values(read(path), SEED=seed), path.parent, run_here)
    except (RunFailed, LookupError) as error:
        return f"{path.name} with SEED = {seed}: {error}"
    return ""


def failures(jobs: list[tuple[Path, int]]) -> Iterator[str]:
    os.environ.update(ONE_THREAD)
    forking = multiprocessing.get_context("forkserver")
    forking.set_forkserver_preload(SLOW_IMPORTS)
    with ProcessPoolExecutor(2, forking, max_tasks_per_child=1) as pool:
        yield from filter(None, pool.map(failure, jobs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter", nargs="?")
    parser.add_argument("--seeds", nargs="+", type=int, default=OTHER_SEEDS)
    wanted = parser.parse_args()
    jobs = list(product(chapter_paths(wanted.chapter), wanted.seeds))
    failed = 0
    for message in failures(jobs):
        print(message, flush=True)
        failed += 1
    print(f"{len(jobs) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
