"""Read numbers as people write them, and refuse to guess what 1.234 means."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from fitbook.own_data.messages import TableError, quoted
from fitbook.own_data.reading.column import (
    DIGITS_TO_NINES,
    Cells,
    Column,
    Notes,
    gap_notes,
)
from fitbook.own_data.reading.schema import Field, Typed

CURRENCY = r"(?:[A-Z]{0,2}\$|[£¥¢\u20a0-\u20c0]|USD|EUR|GBP|CHF|kr\.?|Rs\.?|zł|Kč)"
# Any word may follow a space. Without one, 12B is a seat and 5k is not 5.
UNIT = r"""%|‰|°[CF]?|[kcmµ]?[gm][²³]?|Kg|KG|lbs?|oz|[kKMGT]i?B|[kmgt]b|[kMG]?Hz
    |[kM]?Wh|[kM]W|mAh|m[lL]|cc|b?hp|(?:sq)?ft|in|mi|mph|km/h|ms|sec|min|hrs?|yrs?|px"""
WRITTEN = re.compile(
    rf"""(?P<open>\()? \s* (?P<sign>[-+−–])? \s*
    (?P<before>{CURRENCY})? \s* (?P<inner>[-+−–(])?
    (?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?\.?(?:[eE][-+]?\d{{1,3}})?) (?P<minus>-)?
    (?:\s*(?P<after>{CURRENCY}|{UNIT})|\s(?P<word>[^\W\d][^\d\s()]{{0,11}}))?
    \s* (?P<close>\))?""",
    re.VERBOSE,
)
WITH_MARK = {
    mark: re.compile(
        rf"(?:\d*|\d{{1,3}}([{other}'’ ])(?:\d{{3}}\1|\d\d,)*\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in [(".", ","), (",", ".")]
}
COMMAS = "Read commas as decimal marks"


class Spelling(NamedTuple):
    """How the values of one shape are written."""

    marks: str = ""  # the decimal marks under which it is a number
    start: int = 0
    end: int = 0
    sign: int = 1
    unit: str = ""
    digits: str = ""


@lru_cache(4096)
def spelling_of(shape: str) -> Spelling:
    if re.fullmatch(rf"{CURRENCY} *-|- *{CURRENCY}", shape):  # an accountant's zero
        return Spelling(".,", sign=0, unit=shape.strip("- "))
    parts = WRITTEN.fullmatch(shape) if len(shape) < 60 else None
    if not parts:
        return Spelling()
    signs = "".join(parts[name] or "" for name in ["open", "sign", "inner", "minus"])
    if len(signs) > 1 or (signs == "(") != bool(parts["close"]):
        return Spelling()
    digits = parts["digits"]
    if parts["word"] and digits.endswith("."):  # a numbered label: "2. Married"
        return Spelling()
    marks = "".join(mark for mark, rule in WITH_MARK.items() if rule.fullmatch(digits))
    unit = "".join(parts[name] or "" for name in ["before", "after", "word"])
    sign = 1 if signs in ("", "+") else -1
    return Spelling(marks, *parts.span("digits"), sign, unit, digits)


def mark_shown(cells: Cells) -> str | None:
    """The mark that plain numbers were parsed with, if their first cells need it."""
    shapes = (text.translate(DIGITS_TO_NINES) for text in cells.sample if cells.mark)
    return (
        cells.mark if any(spelling_of(s).marks == cells.mark for s in shapes) else None
    )


def finish_numbers(values: np.ndarray, field: Field, notes: Notes) -> Typed:
    """Make gaps of the declared codes, and integers of a column of whole numbers."""
    values = values.astype(float)
    values[np.isinf(values)] = np.nan
    for code in field.missing:
        coded = values == pd.to_numeric(code, errors="coerce")
        values[coded] = np.nan
        notes += gap_notes({code: int(coded.sum())} if coded.any() else {})
    largest = np.fmax.reduce(np.abs(values), initial=0)
    if largest < 2**53 and (values == np.trunc(values)).all():
        values = values.astype(np.int64)
    return (
        values,
        replace(field, kind="number", is_fraction=bool(0 < largest <= 1)),
        notes,
    )


@dataclass(frozen=True)
class Numbers:
    """A column of numbers whose decimal mark may still be open."""

    column: Column
    spellings: list[Spelling]
    fits: np.ndarray  # the distinct values that are numbers in the column's unit
    unit: str
    proofs: dict[str, np.ndarray]  # for a decimal mark, the values that need it
    notes: Notes

    def has(self, pattern: str) -> np.ndarray:
        found = [bool(re.search(pattern, s.digits)) for s in self.spellings]
        return self.column.by_shape(found) & self.fits

    def _settle(self, asked: str | None, likely: str | None) -> str | None:
        """Choose the mark: the one asked for, the one shown, or the likely one."""
        column, name = self.column, self.column.name
        for mark, proof in self.proofs.items():
            if asked and mark != asked:
                raise TableError(
                    f"decimal={asked!r} does not fit {column.first(proof)}, in column "
                    f"{name!r}. Columns can differ: decimal={{{name!r}: {mark!r}}}."
                )
        chosen = asked or next(iter(self.proofs), likely)
        if chosen is None and (marked := self.has("[.,]")).any():
            raise TableError(
                f"In column {name!r}, {column.first(marked)} could have a decimal mark "
                "or a thousands separator. Say which mark is the decimal one: pass "
                f"decimal='.' or decimal=',', or decimal={{{name!r}: '.'}} for this "
                "column alone."
            )
        return chosen

    def read(self, field: Field, asked: str | None, likely: str | None) -> Typed:
        mark = self._settle(asked, likely)
        column, spellings = self.column, self.spellings
        typed = self.fits & ~column.stored
        spans = column.by_shape([slice(s.start, s.end) for s in spellings], object)
        digits = "\0".join(
            value[span] or "0"
            for value, span in zip(column.values[typed], spans[typed])
        )
        grouping = "'’ " + ("." if mark == "," else ",")
        plain = digits.translate(str.maketrans(",．", "..", grouping))
        signs = column.by_shape([spelling.sign for spelling in spellings], int)
        numbers = np.full(len(typed), np.nan)
        numbers[typed] = signs[typed] * [*map(float, filter(None, plain.split("\0")))]
        numbers[column.stored & self.fits] = column.values[column.stored & self.fits]

        shapes = " ".join(s for s, how in zip(column.shapes, spellings) if how.marks)
        changes = {
            COMMAS: mark == "," and "," in digits,
            "Removed thousands separators": len(plain) < len(digits),
            f"Dropped {self.unit!r} and kept the number beside it": self.unit,
            "Read a currency sign with a dash as zero": (signs == 0).any(),
            "Read numbers in brackets as negative": "(" in shapes,
            "Read a minus after a number as negative": "9-" in shapes,
        }
        notes = tuple(note for note, applies in changes.items() if applies)
        notes += () if field.kind else self._twins(numbers, mark or ".")
        notes += self.notes + column.gap_notes(column.blank)
        field = replace(field, unit=self.unit, decimal=mark)
        return finish_numbers(numbers[column.codes], field, notes)

    def _twins(self, numbers: np.ndarray, mark: str) -> Notes:
        """1.1 and 1.10 are one amount, but two versions."""
        column, name = self.column, self.column.name
        places = [len(s.digits.partition(mark)[2]) for s in self.spellings]
        spelled = pd.DataFrame({"n": numbers, "p": column.by_shape(places, int)})
        spelled = spelled[(spelled.p > 0) & self.fits].drop_duplicates()
        twins = spelled[spelled.n.duplicated(keep=False)].sort_values("n").index
        if not len(twins):
            return ()
        pair = " and ".join(map(quoted, column.values[twins[:2]]))
        if len(twins) < len(spelled) / 10 or self.unit:
            return (f"Took spellings such as {pair} for one number",)
        raise TableError(
            f"Column {name!r} holds both {pair}. If these are different codes, pass "
            f"text=[{name!r}]. If they are one number, pass "
            f"decimal={{{name!r}: {mark!r}}}."
        )


def _are_codes(column: Column) -> bool:
    """A leading zero, more digits than a float can hold, or grades such as 2-."""
    lengths = [len(shape) for shape in column.shapes if shape.isdecimal()]
    if max(lengths, default=0) > 15:
        long = column.by_shape([s.isdecimal() and len(s) > 15 for s in column.shapes])
        is_cut = any(f"{float(value):.0f}" != value for value in column.values[long])
        if is_cut or min(lengths) > 11:
            return True
    if {"9-", "99-"} & {*column.shapes} and max(map(len, column.shapes)) <= 3:
        return True
    joined = "\0".join(["", *column.values[~column.blank], ""])
    return bool(re.search(r"\x000\d[\d .-]*\0", joined))


def find_numbers(column: Column, field: Field) -> tuple[Numbers | None, Notes]:
    """Give None for a column of text. Stop at a few words among many numbers."""
    required = field.kind == "number"
    spellings = [spelling_of(shape) for shape in column.shapes]
    numeric = column.by_shape([bool(spelling.marks) for spelling in spellings])
    if not required and not numeric.any():
        return None, ()
    if not required and column.share(numeric) > 0.5 and _are_codes(column):
        return None, ("Kept codes as text, with every digit and sign",)

    written = column.by_shape([spelling.unit for spelling in spellings], object)
    units = Counter(
        {
            unit: column.counts[numeric & (written == unit)].sum()
            for unit in [*dict.fromkeys(s.unit for s in spellings if s.marks)][:50]
        }
    )
    money = [unit for unit, _ in units.most_common() if re.fullmatch(CURRENCY, unit)]
    unit = money[0] if money else max(units, key=units.__getitem__, default="")
    was = field.unit or "fractions" * (field.is_fraction and unit == "%")
    if was and unit and field.unit not in units:
        raise TableError(
            f"Column {column.name!r} is in {unit} here, but was in {was} in the first "
            "table. Write both alike."
        )
    expects_bare = required and not money and ("" in units or field.strays == "missing")
    if field.unit in units if field.unit else expects_bare:
        unit = field.unit
    may_be_bare = money or field.unit not in ("", "%")
    fits = numeric & np.isin(written, [unit, ""] if may_be_bare else [unit])
    strays = ~fits & ~column.blank

    if strays.any() and not required:
        are_levels = numeric.sum() <= min(10, column.counts[numeric].sum() / 3)
        are_mostly_numbers = column.share(numeric) >= 0.8 or numeric.sum() >= max(
            2, 2 * strays.sum() if strays.sum() <= 5 else np.inf
        )
        others = column.counts[numeric & strays & (written != "")].sum()
        mixes_units = not money and others > max(1, len(column.codes) / 20)
        if are_levels or mixes_units or not are_mostly_numbers:
            note = f"Kept numbers as text, because of {column.first(strays)}"
            return None, (note,) if column.share(numeric) >= 0.2 else ()
    expected = f"numbers in {unit}" if unit else "numbers"
    notes = column.drop(strays, expected, field.strays)
    proofs = _proofs(column, spellings, fits)
    return Numbers(column, spellings, fits, unit, proofs, notes), ()


def _proofs(
    column: Column, spellings: list[Spelling], fits: np.ndarray
) -> dict[str, np.ndarray]:
    needs = {m: column.by_shape([s.marks == m for s in spellings]) & fits for m in ".,"}
    proofs = {mark: values for mark, values in needs.items() if values.any()}
    if len(proofs) == 2:
        raise TableError(
            f"Column {column.name!r} mixes two ways to write numbers: "
            f"{column.first(needs['.'])} and {column.first(needs[','])}. Correct the "
            f"file, or pass text=[{column.name!r}] to keep the column as text."
        )
    # Nobody writes 0,123 for a hundred and twenty-three.
    typed = "" if proofs else "\0".join(column.values[fits & ~column.stored])
    if fraction := re.search(r"(?<![\d.,])0([.,])\d[^\0]*", typed):
        return {fraction[1]: np.array([fraction[0] in text for text in column.values])}
    return proofs
