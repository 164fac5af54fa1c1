"""Tell classes that were cut from a quantity from kinds that merely differ in it."""

from itertools import pairwise

import numpy as np
import pandas as pd


def are_bands(values: pd.Series, y: pd.Series, scale: float = 1) -> bool:
    """Does each of a few values stand for a stretch of the target, as a grade does?"""
    if not 2 <= values.nunique() <= 20:
        return False
    bands = sorted((band.to_numpy() for _, band in y.groupby(values)), key=np.median)
    sizes = [len(band) for band in bands]
    beside_largest = sum(sizes) - max(sizes)
    # Where the bands would lie if no two of them overlapped.
    ideal = np.split(np.sort(np.concatenate(bands)), np.cumsum(sizes)[:-1])
    astray = sum(((b < i[0]) | (b > i[-1])).sum() for b, i in zip(bands, ideal))
    if beside_largest < 20 or astray > 0.05 * scale * beside_largest:
        return False
    return bool(np.mean([is_cut(*pair) for pair in pairwise(bands)]) > 0.5)


def is_cut(lower: np.ndarray, upper: np.ndarray) -> bool:
    """Kinds that are merely far apart thin out toward each other. A cut does not."""
    step = np.diff(np.unique([*lower, *upper])).min(initial=np.inf)
    below, above = np.quantile(lower, [0.1, 0.9]), np.quantile(upper, [0.1, 0.9])
    # Rows to a unit of length: in the middle 80% of each side, and between those.
    density = 0.8 * np.sqrt(
        len(lower) / (np.ptp(below) + step) * len(upper) / (np.ptp(above) + step)
    )
    rows_between, gap = 0.1 * (len(lower) + len(upper)), above[0] - below[1] - step
    return bool(rows_between > 0.7 * density * gap)
