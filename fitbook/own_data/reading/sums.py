"""Notice totals and subtotals by their values, whatever they are called."""

import numpy as np
import pandas as pd

from fitbook.own_data.messages import TableError, listed


def refuse_sums(table: pd.DataFrame, lines: np.ndarray) -> None:
    """A total ends the table, and subtotals have their gaps where it has."""
    end, last = table.tail(1), np.array([len(table) - 1])
    amounts = [n for n, v in end.select_dtypes("number").items() if abs(v.item()) > 0]
    gappy = [n for n, v in end.select_dtypes(exclude="number").items() if v.hasnans]
    alike = np.flatnonzero(table[gappy].isna().all(axis=1)) if gappy else last
    for rows in [alike, last] if 1 < len(alike) < len(table) / 2 else [last]:
        sums = [name for name in amounts if _are_sums(table[name].to_numpy(), rows)]
        if sums and 2 * len(sums) >= len(amounts):
            raise TableError(
                f"Line {lines[rows[0]]} holds the sum of the lines above it in "
                f"{listed(sums)}. Leave out such lines with "
                f"skip_rows={lines[rows[:200]].tolist()}."
            )


def _are_sums(values: np.ndarray, rows: np.ndarray) -> bool:
    """Does each of the rows add up those since the one before it, or all above it?"""
    parts = np.where(np.isnan(values), 0, values)
    parts[rows] = 0
    since = np.add.reduceat(parts, np.r_[0, rows[:-1] + 1])
    fits = np.isclose([since, since.cumsum()], values[rows], rtol=1e-4).any(axis=0)
    # Among gains and losses, an ordinary last row can equal the sum by chance.
    return bool(fits.all() and (parts > 0).sum() >= 5 and values[-1] > parts.max())
