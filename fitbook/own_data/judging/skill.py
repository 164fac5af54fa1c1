"""What a model removes of a rule's error, with an interval that does not flatter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from fitbook.own_data.messages import counted
from fitbook.own_data.study import Case
from fitbook.own_data.study.forward import time_blocks

FEWEST_UNITS = 3


@dataclass(frozen=True)
class Skill:
    value: float
    low: float = -np.inf
    high: float = 1
    units: int = 0  # how many independent rows, groups or periods it rests on
    doubt: str = ""  # why the test rows cannot support an interval


def measure_skill(case: Case, estimates: np.ndarray, rival: np.ndarray) -> Skill:
    """Compare two sets of estimates for the test rows, with a 95% interval."""
    rows, target = case.test, case.target
    ours, theirs = target.errors(rows, estimates), target.errors(rows, rival)
    if not theirs.any():
        return Skill(0, doubt="the rule makes no error on them")
    value = 1 - ours.sum() / theirs.sum()
    # Where nearly every row has one answer, a model wins by merely leaning toward it.
    others = len(rows) - target.y.iloc[rows].value_counts().max()
    if others < FEWEST_UNITS:
        return Skill(
            value, doubt=f"{len(rows) - others:,} of them have the same target"
        )

    groupings = {}
    if case.time is None or case.new_groups:
        groupings["group" if case.new_groups else "distinct row"] = case.together[rows]
    if case.time is not None:
        periods = _independent_periods(case, target.answers[rows] - estimates)
        if case.time.iloc[rows].nunique() >= FEWEST_UNITS or periods < FEWEST_UNITS:
            groupings["independent period"] = time_blocks(case.time.iloc[rows], periods)
        else:  # a last year or two can only be taken as they are
            groupings.setdefault("row", case.together[rows])
    # The test rows may lack the rare, huge errors that the whole table shows to exist.
    spread = target.errors(case.train, target.answers[case.train].mean(axis=0))
    spread *= min(1, theirs.mean() / np.var(target.answers[rows], axis=0).sum())
    worst = np.bincount(case.together[case.train], spread).max()

    found = []
    for noun, units in groupings.items():
        a, b = (pd.Series(e).groupby(units).sum().to_numpy() for e in (ours, theirs))
        if len(a) < FEWEST_UNITS:
            return Skill(value, doubt=f"they amount to {counted(len(a), noun)}")
        found.append(Skill(value, *skill_interval(a, b, worst), len(a)))
    return min(found, key=lambda skill: skill.low)


def skill_interval(
    ours: np.ndarray, theirs: np.ndarray, worst: float
) -> tuple[float, float]:
    """Jackknife our share of the two sums of errors, which treats both sides alike.
    Then allow for one more unit, as hard as any seen, that we get all or none of."""
    count, both = len(ours), ours + theirs
    shares = (ours.sum() - ours) / np.maximum(both.sum() - both, 1e-12 * both.sum())
    margin = stats.t.ppf(0.975, count - 1) * np.sqrt((count - 1) * shares.var())
    ends = np.clip(ours.sum() / both.sum() + np.array([margin, -margin]), 0, 1 - 1e-9)
    low, high = 1 - ends / (1 - ends)
    hardest = max(worst, theirs.max()) * (
        1 + 8 / count
    )  # few units show less of a tail
    seen = theirs.sum() / (theirs.sum() + hardest)
    return min(low, low * seen), 1 - (1 - high) * seen


def _independent_periods(case: Case, misses: np.ndarray) -> int:
    """Errors that linger from one row of a series to the next tell us less."""
    series = case.series(case.test)
    if case.new_groups:  # a group's own offset is counted with the groups
        offsets = pd.DataFrame(misses).groupby(series).transform("mean").to_numpy()
        misses = misses - (offsets - misses.mean(axis=0))
    before = pd.DataFrame(misses).groupby(series).shift().dropna()
    after = misses[before.index]
    # A correlation, since a slope would pass 1 wherever the errors grow.
    sizes = np.linalg.norm(before) * np.linalg.norm(after)
    echo = max(0, (after * before.to_numpy()).sum() / (sizes or 1))
    return int(np.clip(len(misses) * (1 - echo) / (1 + echo), 1, 10))
