"""Read a file into typed columns, with a record of every change."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError

from fitbook.own_data.messages import TableError, as_list, suggestion
from fitbook.own_data.reading.column import Notes
from fitbook.own_data.reading.conforming import match_names, percent_doubts
from fitbook.own_data.reading.delimited import NO_DELIMITER, read_delimited
from fitbook.own_data.reading.grid import MAX_BYTES, Grid, check_size
from fitbook.own_data.reading.kinds import read_columns
from fitbook.own_data.reading.layout import find_table
from fitbook.own_data.reading.options import Options
from fitbook.own_data.reading.schema import Schema
from fitbook.own_data.reading.sheets import read_workbook
from fitbook.own_data.reading.sums import refuse_sums

# What a file is shows in its first bytes: many an "xls" is text, or a web page.
WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_FORMATS = {
    "an OpenDocument file": rb"PK.{28}mimetype",  # calamine cannot see its merged cells
    "a web page or XML": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|table|\?xml)",
    "a PDF": rb"%PDF-",
    "a Parquet file": rb"PAR1\x15",
    "a database": rb"SQLite format 3",
}


@dataclass(frozen=True)
class Reading:
    """A table, and what it takes to read another file in the same way."""

    table: pd.DataFrame
    notes: Notes
    schema: Schema
    path: Path

    @property
    def delimiter(self) -> str | None:
        """None for a workbook, and for a file of one column."""
        return self.schema.delimiter


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header_row: int | None = None,
    skip_rows: int | Iterable[int] = (),
    decimal: str | Mapping[str, str] | None = None,
    date_order: str | Mapping[str, str] | None = None,
    missing: str | float | Iterable[object] | Mapping[str, object] = (),
    strays: str | Mapping[str, str] = "refuse",
    text: str | Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file as people really save them.

    Whatever was dropped or converted is listed in `table.attrs["notes"]`. A file that
    can be read in two ways raises a `TableError` naming the option that settles it.
    `decimal`, `date_order`, `missing` and `strays` also take a dict, by column.

    Args:
        path: The file. A text file may be gzipped.
        sheet: The name of the workbook's sheet.
        encoding: Such as "cp1251", for a file that is not Unicode or Western Windows.
        delimiter: The character between cells, if not a comma, semicolon, tab or bar.
        header_row: The line with the names, counted from 1; 0 if there is none.
        skip_rows: Lines to leave out, counted from 1.
        decimal: The decimal mark, "." or ",".
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/2024.
        missing: Codes that stand for a gap, such as [-999].
        strays: "missing" makes a gap of whatever does not fit among numbers or dates.
        text: Columns to keep as written.
    """
    reading = read_file(**locals())
    reading.table.attrs["notes"] = list(reading.notes)
    return reading.table


def read_file(
    path: str | Path, schema: Schema | None = None, **options: Any
) -> Reading:
    """Read a file with the options of `read_table`.

    Given a schema, its columns must be there. They take its names, types and levels,
    its conventions settle their doubts, and the other columns stay as written.
    """
    settings, path = Options.of(options), Path(path).expanduser().absolute()
    grid, notes = _open(path, settings)
    layout, said = find_table(grid, settings.header_row, as_list(settings.skip_rows))
    names, lines = list(layout.columns), grid.lines[layout.rows]
    names, renamed = match_names(names, schema) if schema else (names, ())
    cells = dict(zip(names, grid.columns(layout.rows, [*layout.columns.values()])))
    delimiter = None if grid.separator == NO_DELIMITER else grid.separator
    columns, found, changes = read_columns(
        cells, lambda row: f"on line {lines[row]}", settings, schema, delimiter
    )
    if schema and (doubts := percent_doubts(found, schema)):
        raise TableError(doubts[0])
    table = pd.DataFrame(columns, copy=False)
    refuse_sums(table, lines)
    return Reading(table, notes + said + renamed + changes, found, path)


def _open(path: Path, options: Options) -> tuple[Grid, Notes]:
    if not path.is_file():
        nearby = [file.name for file in path.parent.glob("*.*") if file.is_file()]
        hint = suggestion(path.name, nearby)
        raise TableError(f"There is no file at {path}. {hint}".strip())
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    try:
        with path.open("rb") as file:
            start = file.read(200)
        for kind, signature in OTHER_FORMATS.items():
            if re.match(signature, start, re.DOTALL):
                raise TableError(f"{path.name} is {kind}. Save it as CSV or xlsx.")
        if start.startswith(WORKBOOK):
            return read_workbook(path, options.sheet)
        return read_delimited(path, options.encoding, options.delimiter)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, CalamineError) as error:
        raise TableError(
            f"Cannot open {path.name} ({error}). If it is empty, damaged or locked, "
            "save it again as CSV or xlsx, without a password."
        ) from None
