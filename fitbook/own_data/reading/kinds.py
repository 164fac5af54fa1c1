"""Give each column its type: by its cells, or as a schema says."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fitbook.own_data.messages import as_list, find_column, listed
from fitbook.own_data.reading.column import Cells, Column, Notes, as_text, gap_notes
from fitbook.own_data.reading.dates import DATE, PERIOD, Dates, find_dates, may_be_dates
from fitbook.own_data.reading.numbers import (
    COMMAS,
    Numbers,
    find_numbers,
    finish_numbers,
    mark_shown,
    spelling_of,
)
from fitbook.own_data.reading.options import CHOICES, Options
from fitbook.own_data.reading.schema import Field, Schema, Typed
from fitbook.own_data.reading.words import AS_WRITTEN, gaps_in_text, read_words

Found = Cells | Column | Numbers | Dates
Place = Callable[[int], str]
# Steps of the golden ratio fall in with no pattern that the rows repeat.
SPREAD = np.arange(100) * 0.618034 % 1


def read_columns(
    cells: dict[str, Cells],
    place: Place,
    options: Options,
    schema: Schema | None,
    delimiter: str | None,
) -> tuple[dict[str, Any], Schema, Notes]:
    """Give each column's typed array, their schema, and the notes."""
    for option in [] if schema else ["text", "missing", *CHOICES]:
        for name in options.named(option):
            find_column(name, cells, f"The option {option}")
    fields, found, notes = _expected([*cells], options, schema, delimiter), {}, {}
    for name, field in fields.items():
        found[name], notes[name] = _recognize(cells[name], field, place)
    style = _conventions([*found.values()], options, schema, delimiter)
    # Beside prices such as 1,5 a latitude may still be written 48.137.
    are_dots_open = style.decimal == "," and not any(
        isinstance(column, Numbers) and "," in column.proofs and column.has(r"\.").any()
        for column in found.values()
    )

    columns, touched = {}, defaultdict(list)
    for name, column in found.items():
        field, mark = fields[name], options.get("decimal", name)
        if isinstance(column, Cells) and column.mark:
            likely = mark_shown(column) or field.decimal or style.decimal
            if column.mark != (mark or likely):  # parsed with the wrong mark, perhaps
                field = replace(field, kind="number")
                column, _ = _recognize(Cells(column.written), field, place)
        if isinstance(column, Cells):
            typed = _read_stored(column, field)
        elif isinstance(column, Numbers):
            is_open = are_dots_open and column.has(r"\.").any()
            likely = field.decimal or (None if is_open else style.decimal)
            typed = column.read(field, mark, likely)
        elif isinstance(column, Dates):
            is_usual = not schema or field.date_order in (None, schema.date_order)
            likely = style.date_order if is_usual else field.date_order
            typed = column.read(field, options.get("date_order", name), likely)
        else:
            typed = read_words(column, field)
        columns[name], fields[name], said = typed
        for note in notes[name] + said:
            touched[note].append(name)
    changes = tuple(f"{note}: {listed(names, 30)}." for note, names in touched.items())
    return columns, replace(style, fields=tuple(fields.values())), changes


def _expected(
    names: list[str], options: Options, schema: Schema | None, delimiter: str | None
) -> dict[str, Field]:
    """What is settled about each column before its cells are seen."""
    known = {field.name: field for field in schema.fields} if schema else {}
    kinds = dict.fromkeys(options.named("decimal"), "number")
    kinds |= dict.fromkeys(options.named("text"), AS_WRITTEN)
    fields = {}
    for name in names:
        field = known.get(name) or Field(name, kinds.get(name, ""))
        if schema and name not in known:
            fields[name] = Field(name, AS_WRITTEN)
            continue
        codes = [as_text(c).strip() for c in as_list(options.get("missing", name))]
        fields[name] = replace(
            field,
            decimal=field.decimal if schema and schema.delimiter == delimiter else None,
            date_order=options.get("date_order", name) or field.date_order,
            missing=tuple(dict.fromkeys([*field.missing, *codes])),
            strays=options.get("strays", name) or field.strays,
        )
    return fields


def _recognize(cells: Cells, field: Field, place: Place) -> tuple[Found, Notes]:
    if cells.numbers is not None:
        kind = "date" if cells.numbers.dtype.kind == "M" else "number"
        if field.kind == kind:
            return cells, ()
        if not field.kind and not may_be_dates(field.name, cells.numbers[:12]):
            return cells, ()
    column = Column.of(field.name, cells.written(), place, field.missing)
    is_open = not field.kind and not _is_prose(column)
    if not is_open and field.kind not in ("number", "date"):
        return column, ()
    if field.kind != "number" and (dates := find_dates(column, field)):
        return dates, ()
    if column.blank.all() and gaps_in_text(column).all():
        field = replace(field, kind="number")
    numbers, notes = find_numbers(column, field)
    return numbers or column, notes


def _is_prose(column: Column) -> bool:
    """Spare a column of words the search for numbers and dates in every value."""
    rows = (SPREAD * len(column.codes)).astype(int)
    some = Column.of("", column.values[column.codes[rows]], missing=column.missing)
    return (~some.blank).sum() > 20 and not any(
        spelling_of(shape).marks or DATE.fullmatch(shape) or PERIOD.fullmatch(shape)
        for shape in some.shapes
    )


def _conventions(
    found: list[Found], options: Options, known: Schema | None, delimiter: str | None
) -> Schema:
    """A column that leaves no doubt settles the doubts in the others."""
    marks = {mark_shown(c) for c in found if isinstance(c, Cells)} - {None}
    marks |= {mark for c in found if isinstance(c, Numbers) for mark in c.proofs}
    if not marks and known and known.decimal and known.delimiter == delimiter:
        marks = {known.decimal}
    elif not marks and delimiter == ",":
        marks = {"."}
    dates = [c.orders for c in found if isinstance(c, Dates)]
    orders = {orders[0] for orders in dates if len(orders) == 1} - {""}
    if not orders and known and known.date_order:
        orders = {known.date_order}
    marks = {options.decimal} if isinstance(options.decimal, str) else marks
    orders = {options.date_order} if isinstance(options.date_order, str) else orders
    mark = marks.pop() if len(marks) == 1 else None
    order = orders.pop() if len(orders) == 1 else None
    return Schema((), delimiter, mark, order)


def _read_stored(cells: Cells, field: Field) -> Typed:
    """Take numbers or dates that need no parsing."""
    values = np.asarray(cells.numbers)
    if values.dtype.kind != "M":
        field = replace(field, unit="", decimal=cells.mark or None)
        has_commas = cells.mark == "," and (values % 1 > 0).any()
        notes = (COMMAS,) if has_commas else ()
        return finish_numbers(values, field, notes + gap_notes(cells.gaps))
    days = values.astype("datetime64[us]")
    for code in field.missing:
        day = pd.to_datetime(code, format="ISO8601", errors="coerce")
        days[days == day.to_datetime64()] = None
    return days, field, ()
