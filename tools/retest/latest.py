"""Run the chapters on the newest libraries: `python -m tools.retest.latest [CHAPTER]`.

Outputs are not compared, since digits may move. Errors and broken claims fail.
"""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

from tools.notebooks import ROOT, chapter_paths, read
from tools.notebooks.running import ONE_THREAD, RunFailed, run, run_solved

ENVIRONMENT = ROOT / ".venv-latest"
STACK = ["scikit-learn", "numpy", "scipy", "pandas", "matplotlib", "seaborn", "skops"]
WARNING = re.compile(r"\w*Warning: .*")
# Python hides some deprecations unless asked.
SHOW_WARNINGS = {**ONE_THREAD, "PYTHONWARNINGS": "default::DeprecationWarning"}


def install() -> Path:
    """Make a new environment on the newest Python at hand: it gets newer releases."""
    uv = [sys.executable, "-m", "uv"]
    chosen = os.environ.get("LATEST_PYTHON") or _newest_python()
    subprocess.run(
        [*uv, "venv", "-q", "--clear", "-p", chosen, ENVIRONMENT], check=True
    )
    packages = ["--editable", f"{ROOT}[practice]", "nbclient", "ipykernel"]
    options = ["-q", "--upgrade", "--compile-bytecode", "-p", str(ENVIRONMENT)]
    # Or a library that caps scikit-learn would keep every chapter on an older one.
    uncapped = ENVIRONMENT / "overrides.txt"
    uncapped.write_text("\n".join(STACK), encoding="utf-8")
    options += ["--overrides", str(uncapped)]
    subprocess.run([*uv, "pip", "install", *options, *packages], check=True)
    return ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"


def _newest_python() -> str:
    for minor in range(20, sys.version_info.minor, -1):
        found = shutil.which(f"python3.{minor}")
        # A version manager's shim can be on PATH and still refuse to run.
        if found and not subprocess.run([found, "-V"], capture_output=True).returncode:
            return found
    return sys.executable


def try_chapter(path: Path) -> tuple[str, set[str]]:
    """Run a chapter and its solutions. Return its error, if any, and its warnings."""
    runner = partial(run, environment=SHOW_WARNINGS)
    try:
        fresh = run_solved(read(path), path.parent, runner)
    except RunFailed as error:
        return str(error), set()
    outputs = [output for cell in fresh.cells for output in cell.get("outputs", [])]
    warned = "".join(o.text for o in outputs if o.get("name") == "stderr")
    return "", set(WARNING.findall(warned))


def main() -> int:
    paths = chapter_paths(*sys.argv[1:2])
    if Path(sys.prefix) != ENVIRONMENT:
        return subprocess.run(
            [install(), "-m", "tools.retest.latest", *sys.argv[1:]]
        ).returncode
    print(
        f"Python {sys.version.split()[0]}",
        *(f"{n} {version(n)}" for n in STACK),
        sep=", ",
    )
    failed = 0
    with ProcessPoolExecutor(2) as pool:
        for path, (error, warnings) in zip(paths, pool.map(try_chapter, paths)):
            for message in filter(None, [error, *sorted(warnings)]):
                print(f"{path.name}: {message}")
            failed += bool(error)
    print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
