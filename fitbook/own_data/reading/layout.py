"""Find the table in a grid: its header, its rows, and what is neither."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from fitbook.own_data.messages import TableError, counted, listed, quoted
from fitbook.own_data.reading.column import NO_NUMBER, Notes
from fitbook.own_data.reading.grid import Grid

NUMERIC = re.compile(r"\W{0,3}\d[\d\W]*(?:[eET][\d\W]+)?")
SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?totals?(?: g[eé]n[eé]ral)?|totale|totaal|sum|somme|average"
    r"|mean|(?:gesamt)?(?:summe|ergebnis)|gesamt)\W*",
    re.I,
)


@dataclass(frozen=True)
class Layout:
    rows: np.ndarray  # positions in the grid
    columns: dict[str, int]


def find_table(
    grid: Grid, header_row: int | None, skip_rows: list[int]
) -> tuple[Layout, Notes]:
    empty, skipped = grid.empty(), np.isin(grid.lines, skip_rows)
    rows = np.flatnonzero(~empty & ~skipped)
    if not len(rows):
        raise TableError("The file is empty.")
    notes: Notes = ()
    if skipped.any():
        notes += (f"Skipped {counted(skipped.sum(), 'line')}, as skip_rows asks.",)
    if dropped := (empty & ~skipped).sum():
        notes += (f"Dropped {counted(dropped, 'empty row')}.",)

    if header_row == 0:
        header, names, has_row_names = rows[0], [""] * grid.width, False
    else:
        if header_row is None:
            header = rows[_guess_header(grid, rows[:200])]
        elif header_row in grid.lines[rows]:
            header = np.flatnonzero(grid.lines == header_row)[0]
        else:
            raise TableError(f"header_row={header_row!r} is not a line with text.")
        if above := [_joined(grid, row) for row in rows[rows < header]]:
            notes += (f"Skipped what stands above the header: {listed(above, 3)}.",)
        rows, names = rows[rows > header], grid.cells([header])[0].tolist()
        if not len(rows):
            raise TableError("The file has a header but no rows of data.")
        if has_row_names := _has_row_names(grid, header, rows):
            names = ["", *names[:-1]]
        _refuse_second_header(grid, names, rows)
        if header_row is None:
            _refuse_doubtful_header(grid, header, rows)

    rows, footer = _without_footer(grid, header, rows)
    if not has_row_names:
        _refuse_ragged_rows(grid, header, rows)
    _refuse_subtotals(grid, rows)
    columns, renamed = _name_columns(grid, names, rows)
    return Layout(rows, columns), notes + footer + renamed


def _joined(grid: Grid, row: int) -> str:
    return " ".join(cell for cell in grid.cells([row])[0] if cell)


def _kinds_of_cell(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mark the cells that look like numbers or dates, and those that are words."""
    numeric = np.vectorize(lambda cell: bool(NUMERIC.fullmatch(cell)), [bool])(cells)
    blank = np.vectorize(lambda cell: cell.lower() in NO_NUMBER, [bool])(cells)
    return numeric, ~numeric & ~blank


def _guess_header(grid: Grid, rows: np.ndarray) -> int:
    """Take the first wide row, unless a better row of words follows it."""
    if grid.width > 2 and grid.cells(rows[:1])[0, 1:].all():
        return 0
    cells = grid.cells(rows)
    widths = (cells != "").sum(axis=1)
    numeric, words = _kinds_of_cell(cells)
    has_numbers = numeric.sum(axis=1) > 0
    header = int(np.argmax(widths > np.median(widths[len(rows) // 2 :]) / 2))
    for row in range(header + 1, min(len(rows) - 1, 50)):
        is_wider = words[row].sum() > widths[:row].max()
        follows_details = words[row].sum() == widths[:row].max() == 2 and all(
            label.endswith(":") for label in cells[header:row, 0]
        )
        stands_out = not has_numbers[row] and has_numbers[row + 1 :].mean() > 0.5
        outgrows = grid.fields[rows[:row]].max() < grid.fields[rows[row:]].min() - 1
        if (stands_out and (is_wider or follows_details)) or outgrows:
            header = row
    return header


def _refuse_doubtful_header(grid: Grid, header: int, rows: np.ndarray) -> None:
    top = grid.cells([header, rows[0]])
    if not any(map(NUMERIC.fullmatch, top[0])) and any(map(NUMERIC.fullmatch, top[1])):
        return
    numeric, words = _kinds_of_cell(grid.cells([header, *rows[:50]]))
    holds_numbers = numeric[2:].sum(axis=0) > 4 * words[2:].sum(axis=0)
    if not holds_numbers.any():
        return
    line, below = grid.lines[header], grid.lines[rows[0]]
    names = top[0, holds_numbers & numeric[0]].tolist()
    if names and not words[0, holds_numbers].any() and not _is_series(names):
        raise TableError(
            f"Line {line} looks like data, not column names: "
            f"{quoted(_joined(grid, header))}. Pass header_row=0 if the table has no "
            "header, or the number of the line that is the header, such as "
            f"header_row={line}."
        )
    if words[1, holds_numbers].any() and not numeric[1].any():
        raise TableError(
            f"Line {below} looks like units or a second row of names: "
            f"{quoted(_joined(grid, rows[0]))}. Pass skip_rows=[{below}] to leave it "
            f"out, or header_row={below} to take the names from it."
        )


def _is_series(names: list[str]) -> bool:
    """Years, or evenly spaced whole numbers, make plausible column names."""
    if not all(name.isdecimal() for name in names):
        return False
    numbers = [int(name) for name in names]
    steps = set(np.diff(numbers))
    are_years = len(names) > 1 and all(1900 <= number <= 2100 for number in numbers)
    return 0 not in steps and (are_years or (len(names) > 2 and len(steps) == 1))


def _has_row_names(grid: Grid, header: int, rows: np.ndarray) -> bool:
    """R's write.table names every column but the first, whose values all differ."""
    # Between commas, a cell too many in every row may be half of a number.
    if grid.separator == "," or (grid.fields[rows] != grid.fields[header] + 1).any():
        return False
    cells = grid.cells(rows[:1_000])
    return len({*cells[:, 0]}) == len(cells) and any(cells[:, grid.fields[header]])


def _refuse_second_header(grid: Grid, names: list[str], rows: np.ndarray) -> None:
    named = [position for position, name in enumerate(names) if name][:8]
    if all(NUMERIC.fullmatch(names[p]) for p in named[1:]):
        return
    longest = max((names[p].partition('"')[0] for p in named), key=len)
    rows = grid.holding(longest, rows)
    same = grid.cells(rows)[:, named] == [names[p] for p in named]
    if len(again := rows[same.mean(axis=1) > 0.75]):
        titles = again[(grid.cells(again - 1) != "").sum(axis=1) == 1] - 1
        lines = grid.lines[sorted([*titles, *again])].tolist()
        raise TableError(
            f"A second table starts on line {lines[0]}: line {grid.lines[again[0]]} "
            "repeats the header. Keep one table in the file, or join them with "
            f"skip_rows={lines[:40]}."
        )


def _without_footer(
    grid: Grid, header: int, rows: np.ndarray
) -> tuple[np.ndarray, Notes]:
    """Drop the totals and the remarks under the last row of data."""
    notes: Notes = ()
    end = len(rows)
    while end > max(1, len(rows) - 30):
        row = rows[end - 1]
        cells = grid.cells([row])[0]
        position, *others = np.flatnonzero(cells != "").tolist() or [0]
        label = cells[position]
        if others and not SUMMARY.fullmatch(label):
            break
        numeric, words = _kinds_of_cell(grid.cells(rows[:50]))
        used = (numeric | words).any(axis=0)
        is_alone = not others and used.sum() > 1 and position == used.argmax()
        is_remark = (is_alone and not NUMERIC.fullmatch(label)) and (
            grid.fields[row] < grid.fields[header]
            or numeric[:, position].mean() > 0.5
            or rows[-1] - rows[max(0, end - 6)] > len(rows) - 1 - max(0, end - 6)
            or re.match(r"[*#©]|(?:source|note)s?\b", label, re.I)
        )
        is_summary = (
            SUMMARY.fullmatch(label)
            and (grid.cells(grid.holding(label, rows))[:, position] == label).sum() == 1
        )
        if not (is_remark or is_summary):
            break
        notes += (
            f"Dropped line {grid.lines[row]}, a total or remark under the table: "
            f"{quoted(_joined(grid, row))}.",
        )
        end -= 1
    return rows[:end], notes


def _refuse_ragged_rows(grid: Grid, header: int, rows: np.ndarray) -> None:
    """A cell too few or too many would move values into the wrong columns."""
    expected, fields = grid.fields[header], grid.fields[rows]
    if (fields == expected).all():
        return
    named = np.flatnonzero(grid.cells([header])[0] != "")[-1] + 1
    only_padding_differs = (
        (fields == np.bincount(fields).argmax())
        & (fields >= named)
        & (grid.cells(rows)[:, expected:] == "").all(axis=1)
    )
    ragged = rows[(fields != expected) & ~only_padding_differs]
    if len(ragged):
        lines = grid.lines[ragged].tolist()
        raise TableError(
            f"Line {lines[0]} has {counted(grid.fields[ragged[0]], 'cell')}, but the "
            f"header on line {grid.lines[header]} has {expected}: "
            f"{quoted(_joined(grid, ragged[0]))}. Look for a missing or extra "
            "separator. "
            + (
                f"To leave out such lines, add {lines} to skip_rows."
                if len(lines) <= min(20, len(rows) / 2)
                else f"{counted(len(lines), 'line')} in all: check the options "
                "header_row and delimiter."
            )
        )


def _refuse_subtotals(grid: Grid, rows: np.ndarray) -> None:
    """'Total' can be a category like any other, but then its rows are complete."""
    totals = np.union1d(grid.holding("otal", rows), grid.holding("OTAL", rows))
    labels = np.strings.lower(grid.cells(totals)[:, :2].astype(str))
    marked = np.strings.endswith(labels, "total")
    marked |= np.strings.startswith(labels, "total ")
    totals = totals[marked.any(axis=1)]
    if not len(totals):
        return
    gaps = grid.cells(totals) == ""
    gaps &= gaps.any() and (grid.cells(np.setdiff1d(rows, totals)) != "").all(axis=0)
    has_gaps = gaps.any(axis=1).all()
    if len(totals) < len(rows) / 2 and (has_gaps or (labels == "subtotal").any()):
        lines = grid.lines[totals].tolist()
        raise TableError(
            f"Line {lines[0]} looks like a subtotal: {quoted(_joined(grid, totals[0]))}"
            f". Leave out such lines with skip_rows={lines[:40]}."
        )


def _name_columns(
    grid: Grid, names: list[str], rows: np.ndarray
) -> tuple[dict[str, int], Notes]:
    columns: dict[str, int] = {}
    seen: Counter[str] = Counter()
    notes: Notes = ()
    for position, written in enumerate(names):
        if not written and not any(
            str(cell).strip()
            for some in [rows[:1], rows]
            for cell in grid.written(some, position)
        ):
            continue
        name = base = " ".join(written.split()) or f"column {position + 1}"
        while name in columns:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        if any(names) and (name != base or not written):
            reason = "its name was taken" if written else "it had no name"
            notes += (f"Called column {position + 1} {name!r}: {reason}.",)
        columns[name] = position
    if empty := len(names) - len(columns):
        notes += (f"Dropped {counted(empty, 'empty column')} without a name.",)
    return columns, notes
