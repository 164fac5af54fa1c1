"""Find out whether the rows follow each other in time."""

import re

import numpy as np
import pandas as pd
from scipy import stats

from fitbook.own_data.messages import TableError, folded, listed
from fitbook.own_data.reading import kind_of
from fitbook.own_data.reading.dates import ENGLISH
from fitbook.own_data.settings import VOUCH
from fitbook.own_data.study.columns import counts_rows, holds_years
from fitbook.own_data.study.groups import find_series, without_trends

NOT_WHEN = r"birth|(?<![a-z])dob(?![a-z])|born|built"


def find_time(table: pd.DataFrame, y: pd.Series) -> tuple[str | None, list[str]]:
    """Name the column that says when each row was recorded."""
    found = [name for name in table if _tells_time(table, name, y)]
    if not found:
        return None, []
    time = max(
        found,
        key=lambda n: (kind_of(table[n]) == "date", table[n].is_monotonic_increasing),
    )
    return time, [
        f"{time!r} says when each row happened, so models are tested on later rows "
        f"than they learn from. If the order in time does not matter, {VOUCH}."
    ]


def with_whole_date(table: pd.DataFrame, name: str) -> pd.Series:
    """Join a column of years to the quarter, month and day that are named like it."""
    years = table[name]
    if "year" not in name.lower() or kind_of(years) != "number" or years.min() < 1800:
        return years
    names = {folded(other): other for other in table}
    numbers = pd.DataFrame(index=table.index)
    for part in ["year", "quarter", "month", "day"]:
        if like := names.get(folded(name).replace("year", part)):
            numbers[part] = _as_number(table[like])
    if "month" not in numbers:
        if "quarter" not in numbers:
            return years
        numbers["month"] = 3 * numbers["quarter"] - 2
    for day in [numbers.get("day", 1), 1]:  # "day" may name a weekday
        whole = numbers[["year", "month"]].assign(day=day)
        dates = pd.to_datetime(whole, errors="coerce").dt.as_unit("us")
        if dates.count() > 0.99 * years.count():
            return dates.rename(f"{name} (as a date)")
    return years


def without_parts(table: pd.DataFrame, dates: pd.Series) -> pd.DataFrame:
    """Drop the columns that repeat a part of the date, if only in another time zone."""
    rows = slice(None, None, 1 + len(table) // 1_000)
    some = dates.iloc[rows].dt
    parts = pd.concat([some.year, some.quarter, some.month, some.day], axis=1)
    agreement = {
        name: parts.eq(_as_number(values), axis=0).mean().max()
        for name, values in table.iloc[rows].items()
    }
    return table[[name for name in table if agreement[name] < 0.6]]


def _as_number(part: pd.Series) -> pd.Series:
    """3, "March" and "Q3" are all 3."""
    if kind_of(part) == "number":
        return part.astype(float)
    part = part.astype("str")
    english = part.str.lower().str.rstrip(".").map(ENGLISH)
    months = pd.to_datetime(english, format="%b").dt.month
    return months.fillna(pd.to_numeric(part.str.lstrip("Qq"), errors="coerce"))


def _tells_time(table: pd.DataFrame, name: str, y: pd.Series) -> bool:
    values = with_whole_date(table, name)
    # No value shows whether a date is a birthday, or a large number counts seconds.
    is_named = kind_of(values) == "number" and re.search("(?i)(date|time|stamp)$", name)
    is_date = kind_of(values) == "date" or (is_named and values.min() > 1e8)
    if not (is_date or holds_years(values)) or re.search(NOT_WHEN, name.lower()):
        return False
    if values.nunique() < 6 or values.value_counts().max() > len(values) / 4:
        return False
    # A date that is missing for some outcomes, like the day of payment, is a feature.
    gaps, ranks = values.isna()[y.notna()], y.dropna().rank()
    if gaps.mean() > 0.2 or (
        gaps.any() and stats.mannwhitneyu(ranks[gaps], ranks[~gaps]).pvalue < 0.01
    ):
        return False
    # Years count if there is a row for each, or for each year of each country.
    return bool(
        is_date or values.is_unique or find_series(table.drop(columns=name), values)
    )


def check_time(times: pd.Series) -> None:
    if kind_of(times) not in ("date", "number"):
        raise TableError(
            f"The time needs dates or numbers, but {times.name!r} holds text, such as "
            f"{listed(times[:1])}. Write its dates like 2024-01-31."
        )


def _is_sorted(values: np.ndarray | pd.Series, batches: int = 5) -> bool:
    """Do they only rise, or only fall, apart from the start of each new batch?"""
    steps = np.diff(values)
    restarts = min((steps > 0).sum(), (steps < 0).sum())
    return bool(restarts < max(batches, (steps != 0).sum() / 10))


def order_as_time(
    X: pd.DataFrame, y: pd.Series, groups: np.ndarray | None
) -> tuple[pd.Series | None, list[str]]:
    """In a series without dates, a shuffled test row is given away by its neighbors."""
    ranks = (y == y.mode()[0] if kind_of(y) == "text" else y).rank().to_numpy()
    place = np.arange(len(y))
    if _is_sorted(ranks):  # then its runs harm nothing
        return None, []
    if groups is not None:
        ranks = ranks - pd.Series(ranks).groupby(groups).transform("mean").to_numpy()
        if np.mean(groups[1:] == groups[:-1]) > 0.5:  # each group's series in turn
            place = pd.Series(place).groupby(groups).cumcount().to_numpy()
    # Nor do those of a file sorted by features, if they only follow those features.
    codes = X.apply(lambda values: pd.factorize(values, sort=True)[0])
    keys = [n for n in X if _is_sorted(codes[n], 2) and not counts_rows(X[n])]
    ranks = without_trends(ranks, codes[keys])
    if np.mean(np.diff(ranks) ** 2) >= ranks.var():  # neighbors correlate under 0.5
        return None, []
    return pd.Series(place, y.index), [
        "Neighboring rows have similar targets, as in a series, so models are tested "
        "on rows further down the file than they learn from. If the order of "
        f"{y.name!r} means nothing, {VOUCH}."
    ]
