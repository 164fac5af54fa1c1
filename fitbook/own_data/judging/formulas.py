"""Find the columns from which a target follows exactly, as no honest one does."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from fitbook.own_data.study.bands import is_cut


def arithmetic(numbers: pd.DataFrame, y: pd.Series, scale: float) -> list[str]:
    """Sums, products, ratios and maxima. A few rows may be mistyped, and all rounded.

    `scale` is the part of the target's spread that an honest feature has to leave.
    """
    complete = numbers.loc[:, numbers.isna().mean() < 0.3].notna().all(axis=1)
    if 20 <= complete.sum() < len(y) and (
        names := arithmetic(numbers[complete], y[complete], scale)
    ):
        return names
    terms = {(name,): values.fillna(0) for name, values in numbers.items()}
    first = list(terms)[:10]
    # A key names a term's columns, with as many repeats as it takes to be unique.
    products: dict[tuple, pd.Series]
    products = {a + b: terms[a] * terms[b] for a, b in combinations(first, 2)}
    for a, b in permutations(first[:6], 2):
        products[a + b + b] = (terms[a] / terms[b].replace(0, np.nan)).fillna(0)
    attempts: list[tuple[dict, pd.Series]]
    attempts = [(terms, y), (terms | products, y)]
    # The largest or smallest of several columns is each of them in turn.
    equals = numbers.loc[:, numbers.eq(y, axis=0).mean() > 0.02]
    if equals.shape[1] > 1:
        for extreme in equals.max(axis=1), equals.min(axis=1):
            attempts.append(({tuple(equals): extreme.fillna(0)}, y))
    if (y > 0).mean() > 0.9:
        factors = {(n,): v for n, v in numbers.items() if (v > 0).mean() > 0.9}
        # A discount enters as 1 - x or 100 - x, and a tax as 1 + x or 100 + x.
        for name, values in numbers.items():
            if values.abs().quantile(0.9) < 100:
                whole = 1 if values.abs().quantile(0.9) < 1 else 100
                factors |= {(name, name): whole - values, (name,) * 3: whole + values}
        logs = {key: np.log(v.where(v > 0)).fillna(0) for key, v in factors.items()}
        attempts.insert(1, (logs, np.log(y.where(y > 0, y.median()))))
    for found, actual in attempts:
        if not found or actual.nunique() < 4:
            continue
        spread = scale * abs(actual - actual.median()).replace(0, np.nan).median()
        rounding = min(1.5 * np.diff(np.unique(actual)).min(), 0.15 * spread)
        allowed = max(0.04 * spread, rounding, 1e-300)
        table = np.column_stack(list(found.values()))
        chosen = _promising(table, actual.to_numpy())
        if used := _needed(table[:, chosen], actual.to_numpy(), allowed):
            return [name for term in used for name in list(found)[chosen[term]]]
    return []


def _promising(terms: np.ndarray, y: np.ndarray) -> list[int]:
    """Take the term that explains most of what is left, as often as the rows allow."""
    terms = (terms - terms.mean(axis=0)) / terms.std(axis=0).clip(1e-300)
    chosen = []
    for _ in range(min(40, len(y) // 5)):
        sizes = (terms**2).sum(axis=0)
        gains = np.where(sizes > 1e-9, (y @ terms) ** 2 / sizes.clip(1e-9), 0)
        if not gains.any():
            break
        chosen.append(best := int(gains.argmax()))
        terms = terms - np.outer(terms[:, best], terms[:, best] @ terms / sizes[best])
    return chosen


def _needed(terms: np.ndarray, y: np.ndarray, tolerance: float) -> list[int]:
    """The fewest terms that still fit exactly, or none if all together do not."""
    terms = np.column_stack(
        [terms / abs(terms).max(axis=0).clip(1e-300), np.ones(len(y))]
    )
    close = np.ones(len(y), bool)
    for _ in range(6):
        weights = np.linalg.lstsq(terms[close], y[close])[0]
        misses = abs(y - terms @ weights) / tolerance
        close = misses <= np.quantile(misses, 0.85)
    if misses[close].max() > 1:
        return []
    terms, y = terms[close], y[close]

    def miss(kept: list[int]) -> float:
        part = terms[:, [*kept, -1]]
        return np.mean(abs(y - part @ np.linalg.lstsq(part, y)[0]) / tolerance)

    used = list(np.argsort(abs(weights * terms.std(axis=0))[:-1]))
    allowed = max(2 * miss(used), 1e-6)
    for term in list(used):
        if miss(rest := [other for other in used if other != term]) <= allowed:
            used = rest
    return sorted(used)


def markers(X: pd.DataFrame, happened: np.ndarray) -> tuple[list[str], float]:
    """Columns that hold one value unless the event happened, such as its causes.

    Also give the share of the events that at least one of them announces.
    """
    names, announced = [], np.zeros(len(X), bool)
    # If the event is common, any value goes with it in 98% of its rows by chance.
    exceptions = 0.02 * min(1, 2 * (~happened).mean())
    for name, values in X.items():
        codes = pd.factorize(values)[0] + 1  # a gap is 0
        raised = codes != np.bincount(codes[~happened]).argmax()
        if (codes[~happened] == 0).any():  # then a gap is no sign of the event
            raised &= codes > 0
        is_pure = raised.any() and (~happened[raised]).mean() <= exceptions
        if is_pure and happened.mean() ** happened[raised].sum() < 1e-5:
            names.append(name)
            announced |= raised
    return names, announced[happened].mean()


def limits(numbers: pd.DataFrame, happened: np.ndarray) -> list[str]:
    """Is the class "any of a few columns is past its limit", as a diagnosis can be?"""
    if numbers.empty or min(happened.sum(), (~happened).sum()) < 30:
        return []
    names, unexplained = [], happened.copy()
    signed = pd.concat([numbers, -numbers], axis=1)  # a limit may be a lower one
    past = (signed > signed[~happened].max()).to_numpy()
    for _ in range(3):
        best = past[unexplained].sum(axis=0).argmax()
        values, beyond = signed.iloc[:, best], past[:, best]
        if beyond[unexplained].sum() < 10 or not is_cut(
            values[~beyond].dropna().to_numpy(), values[beyond].to_numpy()
        ):
            break
        names.append(signed.columns[best])
        unexplained &= ~beyond
        if unexplained.sum() <= 0.005 * happened.sum():
            return names
    return []


def threshold(numbers: pd.DataFrame, happened: np.ndarray) -> list[str]:
    """Is the class a cutoff on a sum? Classes that are merely far apart leave a gap
    at the boundary; a cutoff has rows right beside it, and still makes no mistakes."""
    Z = (
        ((numbers - numbers.mean()) / numbers.std())
        .fillna(0)
        .iloc[:, : len(numbers) // 40]
    )
    if not Z.shape[1] or min(happened.sum(), (~happened).sum()) < 30:
        return []
    ordinary = LogisticRegression(max_iter=1000).fit(Z, happened)
    if ordinary.score(Z, happened) < 0.95:
        return []
    # Larger inputs weaken the penalty, which would blur the boundary.
    sharp = LogisticRegression(max_iter=5000).fit(30 * Z, happened)
    scores = sharp.decision_function(30 * Z)
    near = abs(scores) < scores.std() / 4
    sides = min(happened[near].sum(), (~happened[near]).sum())
    mistakes = ((scores > 0) != happened).sum()
    if sides < max(10, 0.01 * len(Z)) or mistakes > 0.02 * near.sum():
        return []
    weights = abs(sharp.coef_[0])
    return list(Z.columns[weights > 0.1 * weights.max()])
