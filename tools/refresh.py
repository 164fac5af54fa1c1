"""Run chapters and store their outputs: `python -m tools.refresh [CHAPTER]`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from nbformat.v4 import new_code_cell

from fitbook.workbook.book import as_bytes, printed
from fitbook.workbook.changes import tidy, write_whole
from tools.notebooks import chapter_paths, read
from tools.notebooks.keys import PRINT_KEYS, store_keys
from tools.notebooks.running import RunFailed, run


def refresh(path: Path) -> tuple[bool, str]:
    """Refresh one notebook. Return whether that worked, and what happened."""
    before = path.read_bytes()
    notebook = read(path)
    notebook.cells.append(new_code_cell(PRINT_KEYS))
    try:
        fresh = run(notebook, path.parent)
    except RunFailed as error:
        return False, f"{path.name} is untouched, because it failed in {error}"
    store_keys(fresh, printed(fresh.cells.pop()))
    fresh.metadata.clear()  # of whatever an editor or jupytext left there
    after = as_bytes(tidy(fresh))
    if after == before:
        return True, f"{path.name}: unchanged"
    if path.read_bytes() != before:
        return False, f"{path.name} is untouched, because it was edited while it ran"
    write_whole(path, after)
    return True, f"{path.name}: refreshed"


def main() -> int:
    failures = 0
    with ProcessPoolExecutor(2) as pool:
        for worked, message in pool.map(refresh, chapter_paths(*sys.argv[1:2])):
            print(message)
            failures += not worked
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
