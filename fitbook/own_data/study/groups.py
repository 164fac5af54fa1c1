"""Measure which rows belong together."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from fitbook.own_data.messages import counted
from fitbook.own_data.reading import kind_of
from fitbook.own_data.settings import SEPARATE_REPEATS
from fitbook.own_data.study.bands import are_bands
from fitbook.own_data.study.columns import is_numbering, is_whole, row_codes

FEWEST_GROUPS = 8  # with fewer, there is no testing on new ones


class Levels:
    """How the answers vary between the levels of a column, and within them."""

    def __init__(self, codes: np.ndarray, answers: np.ndarray) -> None:
        rows, self.sizes = len(codes), np.bincount(codes)
        sums = [np.bincount(codes, column) for column in answers.T]
        self.means = np.column_stack(sums) / self.sizes[:, None]
        self.freedom = max(1, rows - len(self.sizes))
        self.squares = np.bincount(codes, ((answers - self.means[codes]) ** 2).sum(1))
        self.within = self.squares.sum() / self.freedom
        # The analysis of variance's estimate, less what noise alone would show.
        spread = self.sizes @ ((self.means - answers.mean(axis=0)) ** 2).sum(axis=1)
        excess = spread - (len(self.sizes) - 1) * self.within
        self.between = max(0, excess) / max(1, rows - (self.sizes**2).sum() / rows)

    def are_alike(self, sureness: float = 0.9999) -> bool:
        """Do rows of one level agree more than they could by chance?"""
        noise = self.within / self.sizes.mean()
        return self._beyond(self.between + noise, noise, len(self.sizes) - 1, sureness)

    def are_unordered(self) -> bool:
        """Do neighboring levels differ nearly as much as any, as shop numbers do?"""
        steps = (np.diff(self.means, axis=0) ** 2).sum(axis=1)
        weights = 1 / (1 / self.sizes[1:] + 1 / self.sizes[:-1])
        noise = self.squares / (self.sizes - 1) / self.sizes
        jumps, by_chance = weights @ steps, float(weights @ (noise[1:] + noise[:-1]))
        rough = (jumps - by_chance) / (2 * weights.sum())
        is_real = self._beyond(jumps, by_chance, 2 / 3 * len(steps), 0.9999)
        return is_real and rough > 0.4 * self.between

    def _beyond(
        self, seen: float, by_chance: float, freedom: float, sureness: float
    ) -> bool:
        return bool(
            seen > by_chance * stats.f.ppf(sureness, max(1, freedom), self.freedom)
        )


def find_groups(table: pd.DataFrame, answers: np.ndarray) -> list[str]:
    """Name the columns whose equal values go with similar answers, strongest first."""
    ranks = stats.rankdata(answers)[:, None] if answers.shape[1] == 1 else answers
    shares = {name: _shared_variance(values, ranks) for name, values in table.items()}
    if not any(shares.values()):
        # Subjects that the file lists one by one may differ less than each one grows.
        blocks = [name for name in table if _is_in_blocks(table[name])]
        varying = table.drop(columns=blocks).select_dtypes("number")
        rest = without_trends(ranks, varying) if blocks else ranks
        shares |= {name: _shared_variance(table[name], rest) for name in blocks}
    # Of columns that mark the same rows, a label is a better name than a measurement.
    for name, values in table.items():
        shares[name] *= 1.25 if kind_of(values) == "text" or is_numbering(values) else 1
    found = sorted(filter(shares.get, shares), key=lambda name: -shares[name])
    if answers.shape[1] == 1:  # a grade that was cut from the target is a leak
        y = pd.Series(answers[:, 0], table.index)
        found = [name for name in found if not are_bands(table[name], y)]
    return sorted(found, key=lambda name: table[name].nunique() < FEWEST_GROUPS)


def _is_in_blocks(values: pd.Series) -> bool:
    """Does each value have several rows, which all stand together?"""
    runs = values.ne(values.shift()).sum()
    return bool(runs <= len(values) / 2 and runs == values.nunique())


def without_trends(answers: np.ndarray, table: pd.DataFrame) -> np.ndarray:
    """What is left of the answers after a smooth curve in each of a few columns."""
    places = table.iloc[:, : len(table) // 15].rank(pct=True).fillna(0.5).to_numpy()
    curves = np.column_stack([np.ones(len(table)), places, places**2, places**3])
    return answers - curves @ np.linalg.lstsq(curves, answers)[0]


def _shared_variance(values: pd.Series, answers: np.ndarray) -> float:
    """The share of the variance that a row has in common with others of its value."""
    if kind_of(values) not in ("text", "number"):
        return 0
    repeated = (values.duplicated(keep=False) & values.notna()).to_numpy()
    codes, distinct = pd.factorize(values[repeated], sort=True)
    if len(distinct) < 3 or np.bincount(codes).max() > len(values) / 2:
        return 0
    levels = Levels(codes, answers[repeated])
    if not levels.are_alike():
        return 0
    share = repeated.mean() * levels.between / answers.var(axis=0).sum()
    is_label = kind_of(values) == "text" or levels.are_unordered()
    # The fewer the levels, the likelier that they are an ordinary category. And equal
    # measurements, unlike equal codes, have many causes other than a common subject.
    is_code = kind_of(values) == "text" or (
        is_whole(values)
        and (np.ptp(distinct) < 3 * len(distinct) or values.median() > 1000)
    )
    enough = 0.03 if len(distinct) >= 20 and is_code else 0.2
    enough = enough if len(distinct) >= FEWEST_GROUPS else 0.5
    # A few big groups of one class each are that class's subdivisions: see `leaks`.
    is_subclass = (
        answers.shape[1] > 1
        and levels.within < 0.005
        and len(distinct) <= min(50, len(codes) / 15)
    )
    if not is_label or share < enough or is_subclass:
        return 0
    # The F test trusts a bell curve, and two rows of a rare class can meet by chance.
    random, few = np.random.default_rng(0), len(codes) < 20_000
    shuffled = (random.permutation(answers[repeated]) for _ in range(100 * few))
    is_chance = any(Levels(codes, s).between >= levels.between for s in shuffled)
    return 0 if is_chance else share


def find_series(table: pd.DataFrame, time: pd.Series) -> tuple[str, ...]:
    """Name the one or two columns that tell apart the rows of each moment."""
    moments, distinct = pd.factorize(time)
    per_moment = len(table) / len(distinct)
    sizes = {
        name: values.nunique()
        for name, values in table.items()
        if kind_of(values) in ("text", "true/false") or is_whole(values)
    }
    names = sorted(
        (n for n in sizes if 1 < sizes[n] <= 3 * per_moment), key=sizes.__getitem__
    )
    for key in [*combinations(names, 1), *combinations(names[:12], 2)]:
        if per_moment < 1.5 or np.prod([sizes[name] for name in key]) < per_moment:
            continue
        series = row_codes(table[list(key)])
        is_filled = series.max() < 3 * per_moment
        if (
            is_filled
            and pd.Index(series * len(distinct) + moments).duplicated().mean() < 0.02
        ):
            return key
    return ()


def find_twins(X: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Number the sets of rows with equal features, unless chance explains them."""
    twins, random = row_codes(X), np.random.default_rng(0)
    distinct = twins.max() + 1
    if 10 <= distinct < len(X):
        shuffled = {name: random.permutation(X[name].array) for name in X}
        by_chance = row_codes(pd.DataFrame(shuffled)).max() + 1
        if distinct < 0.85 * by_chance or len(X) - distinct > 3 * (len(X) - by_chance):
            return twins, [
                f"Found {counted(len(X) - distinct, 'row')} with the same features as "
                "an earlier one. Such rows stay on one side of every split, or a model "
                f"could just remember them. If they are separate, {SEPARATE_REPEATS}."
            ]
    return np.arange(len(X)), []
