"""Measure the book's speed and print Markdown tables: `make bench`."""

import shutil
import subprocess
import sys
import time
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from fitbook.own_data import read_table
from tools.bench.costs import cost
from tools.bench.sample_table import write_sample_table
from tools.notebooks import ROOT, chapter_paths, figures, read
from tools.notebooks.running import with_values
from tools.site.browser import page_weights

Rows = Iterator[tuple[str, str, str]]  # the measure, its result and its target
FITBOOK = sys.executable, "-m", "fitbook"
STUDENTS = 10


def row(*parts: object) -> None:
    words = (f"{part:.1f}" if isinstance(part, float) else part for part in parts)
    print("|", " | ".join(map(str, words)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def timed(*command: str | Path, folder: Path = ROOT) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def chapters(scratch: Path) -> Rows:
    header("Chapter", "Wall s", "CPU s", "Figures", "Peak MB")
    cpu = slowest = drawn = 0.0
    for path in chapter_paths():
        cells = read(path).cells
        spent, shown = cost(cells, path.parent), sum(len(figures(c)) for c in cells)
        row(path.stem, spent.wall, spent.cpu, shown, round(spent.megabytes))
        cpu, drawn, slowest = cpu + spent.cpu, drawn + shown, max(slowest, spent.wall)
    yield "Whole book, CPU", f"{cpu:.0f} s for {drawn:.0f} figures", ""
    yield "CPU for each figure", f"{cpu / drawn:.2f} s", "1.25 s"
    yield "Slowest chapter", f"{slowest:.1f} s", "30 s"


def tests(scratch: Path) -> Rows:
    yield "`make test`", f"{timed('make', 'test'):.0f} s", "300 s"


def clone(scratch: Path) -> Rows:
    """The last commit, as a newcomer meets it."""
    timed("git", "clone", ROOT, scratch)
    make = partial(timed, "make", "VENV=.venv", folder=scratch)
    for target in ["lab", "book"]:
        shutil.rmtree(scratch / ".venv", ignore_errors=True)
        seconds = make(f".venv/.for-{target}")
        result = f"{seconds:.0f} s, {megabytes(scratch / '.venv'):.0f} MB"
        yield f"Installing for the first `make {target}`", result, "42 s"
    clean = make("book")
    yield "Clean `make book`", f"{clean:.0f} s", ""
    (edited,) = chapter_paths("10", root=scratch)
    edited.write_bytes(edited.read_bytes().replace(b". The ", b". Now, the ", 1))
    again = f"{make('book'):.1f} s"
    yield "`make book` after one page changes", again, f"{clean / 4:.1f} s, a quarter"
    site = scratch / "_build" / "html"
    names = [f"chapters/{path.stem}.html" for path in chapter_paths(root=scratch)]
    weights = [size // 1000 for size in page_weights(site, names)]
    result = f"{min(weights)} to {max(weights)} kB"
    yield "A chapter's page, gzipped, without figures", result, "300 kB"
    yield "All of the site's figures", f"{megabytes(site / '_images'):.1f} MB", ""


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6


def commands(scratch: Path) -> Rows:
    for name in ["workbook", "progress"]:
        yield f"`fitbook {name}`", f"{timed(*FITBOOK, name, scratch):.1f} s", ""
    course, submissions = scratch / "course", scratch / "submissions"
    seconds = timed(*FITBOOK, "assign", course, "lab-2")
    yield "`fitbook assign`, one lab", f"{seconds:.1f} s", ""
    for student in range(STUDENTS):
        shutil.copytree(course / "release/lab-2", submissions / f"s{student}")
    seconds = timed(*FITBOOK, "mark", course, "lab-2", submissions)
    yield f"`fitbook mark`, {STUDENTS} untouched copies of it", f"{seconds:.0f} s", ""


def reading(scratch: Path) -> Rows:
    path = scratch / "table.csv"
    for rows, repeats in [(20_000, 9), (2_000_000, 2)]:
        write_sample_table(path, rows, 12)
        ours, plain = (
            min(timeit.repeat(partial(reader, path), number=1, repeat=repeats))
            for reader in [read_table, pd.read_csv]
        )
        yield f"`read_table` over `read_csv`, {rows:,} × 12", f"{ours / plain:.1f}", "5"


def verdicts(scratch: Path) -> Rows:
    notebook = read(chapter_paths("28")[0])
    for rows, columns, goal in [(5_000, 20, "15 s"), (200_000, 30, "90 s, 2,000 MB")]:
        path, size = scratch / f"{rows}.csv", f"{rows:,} × {columns}"
        target = write_sample_table(path, rows, columns)
        hers = with_values(notebook, PATH=str(path), TARGET=target)
        spent = cost(hers.cells, scratch)
        result = f"{spent.wall:.0f} s, {spent.megabytes:,.0f} MB"
        yield f"Chapter 28 on {size}", result, goal
        (results,) = scratch.glob(f"results/{rows}-*")
        seconds = timed(*FITBOOK, "predict", results, path)
        yield f"`fitbook predict` on {size}", f"{seconds:.1f} s", ""


PARTS = {f.__name__: f for f in [chapters, tests, clone, commands, reading, verdicts]}


def main() -> None:
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()}. Choose from: {' '.join(PARTS)}")
    for position, name in enumerate(sys.argv[1:] or PARTS):
        with TemporaryDirectory() as scratch:
            measures = list(PARTS[name](Path(scratch)))
        if position == 0 or name == "chapters":
            header("Measure", "Result", "Target")
        for measure in measures:
            row(*measure)


if __name__ == "__main__":
    main()
