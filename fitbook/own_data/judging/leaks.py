"""Look among the training rows for columns that give the answer away."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from fitbook.own_data.judging import formulas
from fitbook.own_data.judging.rules import SimpleRule
from fitbook.own_data.messages import listed
from fitbook.own_data.reading import kind_of
from fitbook.own_data.settings import OMIT
from fitbook.own_data.study import Case, Study
from fitbook.own_data.study.bands import are_bands

SUSPICIOUS = 0.8
GIVEAWAY = 0.99
SCREENED_ROWS = 2_000


@dataclass(frozen=True)
class Leaks:
    alone: pd.Series  # each feature's skill over guessing, best first
    found: list[str]  # the columns that give the target away
    left_out: list[str]  # the same, unless nothing else is left to predict from
    cases: list[Case]  # the study's, without those
    worries: list[str]


def find_leaks(study: Study) -> Leaks:
    case = study.cases[-1]  # with new groups, no column can score by naming the group
    rows = case.sample(case.train, SCREENED_ROWS)
    splits = [split for split in case.split(rows, 4) if len(split[0]) >= 5]
    alone = pd.Series({name: _skill_alone(case, name, splits) for name in case.X})
    alone = alone.sort_values(ascending=False, kind="stable")
    # The time may be part of a formula, but only together with another column.
    structure = [getattr(case.time, "name", None), *sum(study.cases[0].keys, ())]
    open_to_doubt = [name for name in alone.index if name not in structure]
    time = [name for name in structure[:1] if name in case.X]

    # In a slow series, yesterday's value is honest and all but equal to today's.
    surprise = _surprise(study.cases[0])
    found = [n for n in open_to_doubt if 1 - alone[n] < (1 - GIVEAWAY) * surprise]
    X = case.X[open_to_doubt]
    events, partly = _announced(case, X.drop(columns=found))
    found += events
    X = case.X[open_to_doubt + time]
    while more := set(_formula(case, rows, X.drop(columns=found), surprise)) - {*time}:
        found += more
    strong = [name for name in open_to_doubt if alone[name] > SUSPICIOUS]
    found += _derived(X.iloc[rows], [n for n in found if n not in study.kept], strong)
    found = [name for name in case.X if name in found and name not in study.kept]
    left_out = found if all(set(c.X) - set(found) for c in study.cases) else []

    unsettled = [name for name in open_to_doubt if name not in [*found, *study.kept]]
    worries = []
    hints = {
        "predicts the target very well alone": strong,
        "departs from its usual value only when the outcome does": partly,
        "may be a part of the target, since together they never exceed it": _parts(
            case, X[unsettled]
        ),
    }
    for hint, names in hints.items():
        if names := [name for name in names if name in unsettled]:
            subject = listed(names) if len(names) == 1 else f"Each of {listed(names)}"
            worries.append(
                f"{subject} {hint}. Will you know it in time? If not, {OMIT}."
            )
    cases = [other.without(left_out) for other in study.cases]
    return Leaks(alone, found, left_out, cases, worries)


def _skill_alone(
    case: Case, name: str, splits: list[tuple[np.ndarray, np.ndarray]]
) -> float:
    """The skill of a level's average, or else of a small tree or a line."""
    column, target = case.X[[name]], case.target
    kind, guessing = kind_of(column[name]), 0.0
    errors: defaultdict[str, float] = defaultdict(float)
    if kind != "text":
        ranks = column.rank().astype(float).fillna(-len(column)).to_numpy()
    for fit, held in splits:
        answers, estimates = target.answers[fit], {}
        if kind == "text":
            rule = SimpleRule((name,), shrink=True).fit(column.iloc[fit], answers)
            estimates["average"] = rule.estimate(column.iloc[held])
        else:
            leaves = max(answers.shape[1] + 1, min(16, len(fit) // 25))
            tree = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=case.seed)
            unit = answers.std() or 1
            tree.fit(ranks[fit], answers / unit)
            estimates["tree"] = unit * tree.predict(ranks[held]).reshape(len(held), -1)
        if kind == "number" and not target.classes:
            # A tree cannot follow a column into the range of a new, larger group.
            estimates["line"] = _line(column.iloc[fit], answers, column.iloc[held])
        for method, found in estimates.items():
            errors[method] += target.errors(held, found).sum()
        guessing += target.errors(held, answers.mean(axis=0)).sum()
    skills = {m: 1 - error / guessing if guessing else 0 for m, error in errors.items()}
    if "line" in skills:  # it only raises a question: `formulas` judges exact lines
        skills["line"] = min(skills["line"], GIVEAWAY)
    return max(skills.values(), default=0)


def _line(seen: pd.DataFrame, answers: np.ndarray, new: pd.DataFrame) -> np.ndarray:
    """Least squares on one column. A gap counts as the column's mean."""
    x, later = (
        (v - seen.mean()).astype(float).fillna(0).to_numpy() for v in (seen, new)
    )
    return answers.mean() + later @ np.linalg.lstsq(x, answers - answers.mean())[0]


def _surprise(case: Case) -> float:
    """The share of the target's variance that the row before does not foretell."""
    if case.time is None:
        return 1
    answers = case.target.answers[case.train]
    steps = pd.DataFrame(answers).groupby(case.series(case.train)).diff()
    return min(1, steps.var().sum() / 2 / answers.var(axis=0).sum())


def _announced(case: Case, X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The markers that announce most events and, failing that, those of a good many."""
    y = case.target.y.iloc[case.train]
    shares = y.value_counts(normalize=True)
    for usual in shares.index if len(shares) == 2 else shares.index[:1]:
        if len(shares) == 2 or shares[usual] > (0.5 if case.target.classes else 0.3):
            names, share = formulas.markers(X.iloc[case.train], (y != usual).to_numpy())
            if share > 0.2:
                # For a quantity they only tell whether it is 0, as "was open" does.
                is_leak = share > 0.7 and case.target.classes
                return (names, []) if is_leak else ([], names)
    return [], []


def _formula(
    case: Case, rows: np.ndarray, X: pd.DataFrame, surprise: float
) -> list[str]:
    X, y = X.iloc[rows], case.target.y.iloc[rows]
    numbers = X.select_dtypes(["number", "bool", "boolean"]).astype(float)
    for name, dates in X.select_dtypes("datetime").items():
        numbers[name] = (dates - dates.min()).dt.total_seconds()
    numbers = numbers.loc[:, numbers.nunique() > 1].iloc[:, :100]
    if case.target.classes:
        events = [(y == name).to_numpy() for name in case.target.classes[:10]]
        # With two classes, one cutoff serves both.
        cutoffs = (formulas.threshold(numbers, e) for e in events[len(events) == 2 :])
        limits = (formulas.limits(numbers, event) for event in events)
        return next(filter(None, chain(cutoffs, limits)), [])
    # The commonest value, if it is 0 in most rows, would be fitted by any formula.
    varied = y != y.mode()[0]
    if varied.sum() < 20 or y.nunique() < 4:
        return []
    numbers, y = numbers[varied], y[varied]
    ranks = (
        numbers.rank(pct=True)
        .corrwith(y.rank(pct=True))
        .where(numbers.count() > len(y) / 2)
    )
    copies = list(ranks.index[1 - ranks.abs() < 0.001 * surprise])
    copies += [name for name in X if are_bands(X[name][varied], y, surprise)]
    if copies and surprise > 0.02:  # whatever rises with a steady trend has its ranks
        return copies
    return formulas.arithmetic(numbers, y, np.sqrt(surprise))


def _derived(X: pd.DataFrame, leaks: list[str], suspects: list[str]) -> list[str]:
    """The suspects that are computed from a leak, such as its share of an income."""
    numbers = X.select_dtypes("number").astype(float).iloc[:, :100]
    if not (leaks := [name for name in leaks if name in numbers]):
        return []
    numbers = numbers[numbers[leaks].ne(0).any(axis=1)]  # a 0 hides any factor
    found = []
    for name in [n for n in suspects if n in numbers and n not in leaks]:
        others = numbers.dropna(subset=name)
        values = others.pop(name)
        if len(values) >= 20 and {*leaks} & {*formulas.arithmetic(others, values, 1)}:
            found.append(name)
    return found


def _parts(case: Case, X: pd.DataFrame) -> list[str]:
    """Amounts that never add up to more than the target, and make up most of it."""
    if case.target.classes:
        return []
    y = case.target.y.iloc[case.train]
    numbers = X.iloc[case.train].select_dtypes("number").fillna(0)
    total, names = 0 * y, list[str]()
    for name, values in numbers.items():
        fits = (total + values <= 1.01 * y + 0.1 * y.median()).mean() > 0.999
        is_amount = values.min() >= 0 and values.sum() > 0.05 * y.sum()
        # Any small enough column fits under the target, but a part rises with it.
        if fits and is_amount and values.nunique() > 1 and values.corr(y) > 0.2:
            total, names = total + values, [*names, name]
    is_most = len(names) > 1 and total.sum() > 0.4 * y.sum() and total.corr(y) > 0.8
    return names if is_most else []
