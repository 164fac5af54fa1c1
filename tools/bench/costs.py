"""What a notebook costs to run."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from tools.notebooks.running import run

# Asked of the kernel itself, so the program that drives it is not counted.
REPORT = """
import json, os, resource, sys
_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
_megabytes = _peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
print(json.dumps([sum(os.times()[:4]), _megabytes]))
"""


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def cost(cells: list[NotebookNode], folder: Path) -> Cost:
    """Run All in a fresh kernel, with as many threads as a reader would have."""
    notebook = new_notebook(cells=[*cells, new_code_cell(REPORT)])
    start = time.perf_counter()
    report = run(notebook, folder, environment={}).cells[-1].outputs[0].text
    return Cost(time.perf_counter() - start, *json.loads(report))
