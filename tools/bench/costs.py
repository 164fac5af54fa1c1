"""What a notebook costs to run."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from tools.notebooks.running import run

# Asked of the kernel itself, so the program that drives it is not counted. On Linux,
# getrusage's peak starts from that program's.
REPORT = """
import json, os, pathlib, resource, sys
if sys.platform == "linux":
    _status = pathlib.Path("/proc/self/status").read_text()
    _peak = 1024 * int(_status.split("VmHWM:")[1].split()[0])
else:
    _peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps([sum(os.times()[:4]), _peak / 1e6]))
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
