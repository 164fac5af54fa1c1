"""Have pandas read dates, and refuse to guess what 01/02/2024 means."""

import re
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
import pandas as pd

from fitbook.own_data.messages import TableError
from fitbook.own_data.reading.column import Column, Notes
from fitbook.own_data.reading.schema import Field, Typed

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
# In English, German, French, Spanish, Portuguese, Italian and Dutch.
MONTH_NAMES = [
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
]
# Any three or more first letters will do, unless two months share them.
ENGLISH = {
    name[:letters]: names[:3]
    for names in MONTH_NAMES
    for name in names.split()
    for letters in range(4 if name.startswith("jui") else 3, len(name) + 1)
}
MONTH = rf"(?:{'|'.join(sorted({name[:3] for name in ENGLISH}))})[^\W\d]{{0,7}}\.?"
DAY = r"99?(?:st|nd|rd|th|\.|\sde)?"
WEEKDAY = (
    r"(?:[^\W\d]{2,10}(?:\.|-feira)?,"
    r"|[a-z]{3,7}d(?:[iì]|ag)|dimanche|sabato|domenica)\s"
)
# Given the chance, pandas would also make dates of "May", "3-4" and "10:30".
DATE = re.compile(
    rf"""(?P<day> (?P<unordered> 99?[-/.]99?[-/.]9999 | 99?[-/]99?[-/]99 | 99\.99\.99)
      | 9999[-/.]99?[-/.]99? | 9999-99 | {MONTH}[-\s]9999
      | (?:{WEEKDAY})? (?:{DAY}[-\s]?{MONTH}|{MONTH}\s{DAY})
        (?:,|\sde)?[-\s]? (?:99)?99 )
    (?: (?:T|,?\s+) 99?:99[9:.]* \s?(?:[ap]m)? \s?(?:Z|UTC|[-+][9:]+)? )?""",
    re.IGNORECASE | re.VERBOSE,
)
PERIOD = re.compile(rf"(?P<quarter>9999\W?Q9|Q9\W?9999)|{MONTH}[- ]99", re.IGNORECASE)
QUARTERS = {"1": "01", "2": "04", "3": "07", "4": "10"}
# "Sales to date" is an amount.
NAMED = re.compile(
    r"(?i:(?<![a-z])(?<!to[ _-])(?:date|datum|fecha|^day|^month))$"
    r"|(?<!To)(?<=[a-z])Date$"
)
YEARS = range(1950, 2070)  # those that bare digits may stand for
NO_DATE = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class Dates:
    """A column of dates, under each order of day and month that fits it best."""

    column: Column
    readings: dict[str, np.ndarray]  # under "" if the order is not in question
    notes: Notes

    @property
    def orders(self) -> list[str]:
        """Year first is believed only where it does not scatter the dates further."""
        if "ymd" not in self.readings:
            return list(self.readings)
        spans = {o: np.ptp(days[~np.isnat(days)]) for o, days in self.readings.items()}
        return [o for o in spans if o != "ymd" or spans[o] <= min(spans.values())]

    def _settle(self, asked: str | None, likely: str | None) -> str:
        """Choose the order: the one asked for, the likely one, or the only one."""
        name = self.column.name
        if asked and not {asked, ""} & self.readings.keys():
            order = self.orders[0]
            raise TableError(
                f"date_order={asked!r} does not fit column {name!r}, whose dates are "
                f"{ORDERS[order]}. Columns can differ: "
                f"date_order={{{name!r}: {order!r}}}."
            )
        if (chosen := asked or likely) and chosen in self.readings:
            return chosen
        first, *others = (self.readings[order] for order in self.orders)
        differ = ~np.isnat(first) & np.any([first != days for days in others], axis=0)
        if differ.any():
            choices = [f"date_order={o!r} for {ORDERS[o]}" for o in self.orders]
            raise TableError(
                f"In column {name!r}, {self.column.first(differ)} could be more "
                f"than one date. Pass {' or '.join(choices)}."
            )
        return "" if others else self.orders[0]

    def read(self, field: Field, asked: str | None, likely: str | None) -> Typed:
        order = self._settle(asked, likely)
        column, days = self.column, self.readings[order or self.orders[0]]
        notes: Notes = (f"Read dates {ORDERS[order]}" if order else "Read as dates",)
        shapes = " ".join(column.shapes)
        if "9999" not in shapes and shapes.strip("9 ") and not np.isnat(days).all():
            # Births in the 1960s would otherwise land in the 2060s.
            years = pd.DatetimeIndex(days).year
            is_far_ahead = years.max() > pd.Timestamp.today().year + 10
            if is_far_ahead or years.max() - years.min() > 80:
                raise TableError(
                    f"Column {column.name!r} has two-digit years, and "
                    f"{column.first(years == years.max())} could be in either "
                    f"century. Save four-digit years, or pass text=[{column.name!r}]."
                )
            notes += ("Placed two-digit years within 50 years of today",)
        field = replace(field, kind="date", date_order=order or field.date_order)
        notes += self.notes + column.gap_notes(column.blank)
        return days[column.codes], field, notes


def _in_english(column: Column) -> np.ndarray:
    """The distinct values, with the names of months as pandas knows them."""
    if not re.search(MONTH, " ".join(column.shapes), re.I):
        return column.values
    padding = rf"(?i)^{WEEKDAY}(?=.*[a-z])| de\b|\.(?= )"
    texts = pd.Series(column.values, dtype="str").str.replace(padding, "", regex=True)
    return texts.str.replace(
        r"([^\W\d]{3,})\.?",
        lambda word: ENGLISH.get(word[1].lower(), word[0]),
        regex=True,
    ).to_numpy(object)


def _parse(texts: np.ndarray) -> np.ndarray:
    moments = pd.to_datetime(
        texts, format="mixed", errors="coerce", utc=True, cache=False
    )
    return moments.to_numpy("datetime64[us]")


def _in_order(parts: np.ndarray, order: str, is_short: np.ndarray) -> np.ndarray:
    """pandas takes an order as a hint, and swaps day and month to make a date fit."""
    day, month, year = (parts[:, order.index(letter)] for letter in "dmy")
    earliest = pd.Timestamp.today().year - 50
    year = np.where(is_short, earliest + (year - earliest) % 100, year)
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    is_real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(is_real, days, NO_DATE)


def may_be_dates(name: str, first: np.ndarray) -> bool:
    """Is a column of numbers worth a closer look, by its name or its first values?"""
    first = first[~np.isnan(first)]
    if NAMED.search(name):
        return bool((first >= 10_000).all())
    year, month = np.divmod(np.where(first > 1e7, first // 100, first), 100)
    fit = np.isin(year, YEARS) & np.isin(month, range(1, 13))
    return bool(len(first) and fit.all())


def _from_digits(column: Column, is_named: bool) -> Dates | None:
    """Read 20240131, 202401, or 45322: a spreadsheet's date without its format."""
    shapes = {*column.shapes} - {""}
    if not shapes or not all(re.fullmatch(r"9+(?:\.9+)?", shape) for shape in shapes):
        return None
    digits = np.where(column.blank, np.nan, column.values)

    def all_are(pattern: str) -> bool:
        return all(re.fullmatch(pattern, value) for value in digits[~column.blank])

    form = "%Y%m%d" if all_are(r"\d{8}") else "%Y%m" if all_are(r"\d{6}") else None
    if form:
        days, note = pd.to_datetime(digits, format=form, errors="coerce"), "dates"
        # A few codes can fit by chance, but they do not fill the calendar.
        if not is_named and days.month.nunique() < 12:
            return None
    elif is_named and all_are(r"\d{5}(?:\.\d+)?"):
        days = pd.to_datetime(digits.astype(float), unit="D", origin="1899-12-30")
        note = "a spreadsheet's day counts"
    else:
        return None
    if not days.year[~column.blank].isin(YEARS).all():
        return None
    readings = {"": days.round("s").as_unit("us").to_numpy()}
    return Dates(column, readings, (f"Took digits for {note}",))


def _from_periods(column: Column, required: bool) -> Dates | None:
    """Read 2024-Q1, Q1 2024 or Jan-24 as the period's first day."""
    if not (match := next(filter(None, map(PERIOD.fullmatch, column.shapes)), None)):
        return None
    texts = pd.Series(_in_english(column), dtype="str").str.replace(" ", "-")
    form = "%b-%y"
    if match["quarter"]:
        months = texts.str.extract("[Qq]([1-4])")[0].map(QUARTERS)
        texts, form = texts.str.extract(r"(\d{4})")[0] + months, "%Y%m"
    days = pd.DatetimeIndex(pd.to_datetime(texts, format=form, errors="coerce"))
    if days[~column.blank].hasnans:
        return None
    # Jan-24 may be a day of January, unless the months run on from one to the next.
    steps = np.diff(12 * days.year + days.month)
    if form == "%b-%y" and not required and np.sum(abs(steps) == 1) <= 0.8 * len(steps):
        return None
    readings = {"": days.as_unit("us").to_numpy()}
    return Dates(column, readings, ("Took each period for its first day",))


def find_dates(column: Column, field: Field) -> Dates | None:
    """Return None for a column of something else. Stop at a few non-dates."""
    required = field.kind == "date"
    if dates := _from_digits(column, required or bool(NAMED.search(column.name))):
        return dates
    if dates := _from_periods(column, required):
        return dates
    matches = [DATE.fullmatch(shape) for shape in column.shapes]
    dated = column.by_shape([*map(bool, matches)])
    if not required and column.share(dated) < 0.8:
        return None
    unordered = column.by_shape([bool(m and m["unordered"]) for m in matches])
    plain = np.full(len(dated), NO_DATE)
    plain[dated & ~unordered] = _parse(_in_english(column)[dated & ~unordered])
    readings = {"": plain}
    if unordered.any():
        texts, times = column.values[unordered].tolist(), np.zeros(1, "m8[us]")
        if any(m and m.end("day") < m.end() for m in matches):
            ends = column.by_shape([m.end("day") if m else 0 for m in matches], int)
            pairs = list(zip(texts, ends[unordered].tolist()))
            clocks = ["1970-01-01 " + text[end:].lstrip("T, ") for text, end in pairs]
            codes, distinct = pd.factorize(np.array(clocks, object))
            texts = [text[:end] for text, end in pairs]
            times = _parse(distinct).view("m8[us]")[codes]
        days = normalize("NFKC", " ".join(texts)).translate(str.maketrans("-/.", "   "))
        parts = np.fromstring(days, int, sep=" ").reshape(-1, 3)
        is_short = column.by_shape(["9999" not in s[:10] for s in column.shapes])
        shapes = " ".join(m["unordered"] for m in matches if m and m["unordered"])
        # No country writes month.day.year.
        orders = ["dmy"] + ["mdy"] * ("." not in shapes or field.date_order == "mdy")
        readings = {o: plain.copy() for o in orders + ["ymd"] * ("9999" not in shapes)}
        for order, read in readings.items():
            read[unordered] = _in_order(parts, order, is_short[unordered]) + times

    failed = {o: np.isnat(read) & ~column.blank for o, read in readings.items()}
    strays = min(failed.values(), key=np.count_nonzero)
    # Seasons (2012-13) and clock times (18.30.00) only resemble dates.
    if not required and column.share(strays) >= 0.5:
        return None
    if any((strays & ~other).any() for other in failed.values()):
        # To drop the dates of one order would keep their look-alikes, misread.
        raise TableError(
            f"Column {column.name!r} mixes two orders of day and month: see "
            f"{column.first(strays & unordered)}. Correct the file, or pass "
            f"text=[{column.name!r}] to keep the column as text."
        )
    notes = column.drop(strays, "dates of one form", field.strays)
    if any(m and re.search("[-+]", m.string[m.end("day") :]) for m in matches):
        notes += ("Converted times to UTC",)
    if not (unordered & ~strays).any():
        return Dates(column, {"": plain}, notes)
    fitting = {o: readings[o] for o in failed if (failed[o] == strays).all()}
    return Dates(column, fitting, notes)
