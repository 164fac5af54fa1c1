"""Read a column of words: its gaps, its spellings, and True and False."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from fitbook.own_data.messages import folded, listed
from fitbook.own_data.reading.column import NO_VALUE, Column, Notes
from fitbook.own_data.reading.schema import Field, Typed

AS_WRITTEN = "as written"
TEXT = pd.StringDtype(na_value=np.nan)
# As spreadsheets write them, in the languages whose months `dates` knows.
TRUE = {"true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
FALSE = {"false", "falsch", "faux", "falso", "onwaar"}
REGIONS = {"eu", "europe", "emea", "mea", "apac", "apj", "asia", "latam"}


def read_words(column: Column, field: Field) -> Typed:
    """Give the column's cells as text or, if that is all they say, as true/false."""
    if field.kind == AS_WRITTEN:
        gaps = column.among([""]) | column.declared
    else:
        gaps = gaps_in_text(column, field.levels)
    notes = column.gap_notes(gaps)
    some = {text.lower() for text in column.values[~gaps][:20]}
    # On its own, "Vero" may be a name.
    are_truths = some <= {"true", "false"} or bool(
        some <= TRUE | FALSE and some & TRUE and some & FALSE
    )
    if field.kind == "true/false" or (are_truths and not field.kind):
        truths = column.among({*TRUE, "1", "1.0", "yes"}, any_case=True)
        falsehoods = column.among({*FALSE, "0", "0.0", "no"}, any_case=True)
        strays = ~(truths | falsehoods | gaps)
        notes += column.drop(strays, "True and False", field.strays)
        truths, absent = truths[column.codes], (gaps | strays)[column.codes]
        answers = pd.arrays.BooleanArray(truths, absent) if absent.any() else truths
        return answers, replace(field, kind="true/false"), notes
    values, said = _respelled(column, gaps, field)
    values[gaps] = np.nan
    if field.kind != "text":
        levels, digits = column.levels(~gaps)
        field = replace(field, kind="text", levels=levels, digits=digits)
    return pd.array(values, TEXT).take(column.codes), field, notes + said


def gaps_in_text(column: Column, levels: tuple[str, ...] = ()) -> np.ndarray:
    """NA is Namibia among country codes, Na is sodium, and - is a sign beside +."""
    gaps, meant = column.among(NO_VALUE, any_case=True), list(levels)
    if levels and "none" not in map(str.lower, levels):
        gaps |= column.among(["None"])  # as it is after pandas.read_csv
    if gaps.any() and not levels:
        others = column.values[~gaps]
        meant = ["Na", "Nan", "Nat"] + ["-", "--"] * ("+" in others)
        names = {*map(str.lower, others)}
        are_codes = len(others) > 1 and all(re.fullmatch("[A-Z]{2}", v) for v in others)
        if are_codes or (names & REGIONS and "north america" not in names):
            meant.append("NA")
    return (gaps & ~column.among(meant)) | column.declared


def _plain(text: str) -> str | float:
    """People type OWNER for owner, and a spreadsheet saves the code 02134 as 2134."""
    return float(text) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", text) else folded(text)


def _respelled(
    column: Column, gaps: np.ndarray, field: Field
) -> tuple[np.ndarray, Notes]:
    """Give the distinct values in the spelling of the known levels."""
    values, taken = column.values.copy(), {}
    unseen = np.flatnonzero(~gaps & ~column.among(field.levels))
    if not len(unseen) or not (field.levels or field.digits):
        return values, ()
    # Of two known spellings, the more common one wins.
    levels = {_plain(level): level for level in field.levels[::-1]}
    for position, text in zip(unseen, values[unseen]):
        code = text.removesuffix(".0")
        padded = code.zfill(field.digits) if field.digits and code.isdecimal() else text
        level = levels.get(_plain(text), padded)
        # Version 1.10 is not version 1.1.
        if level != text and not re.fullmatch(r"\d+\.\d+0", text):
            values[position] = taken[text] = level
    note = f"Took {listed(taken)} for {listed(taken.values())}"
    return values, (note,) if taken else ()
