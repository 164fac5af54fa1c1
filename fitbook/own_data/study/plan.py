"""Apply the reader's settings, and make by measurement the choices that she left."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitbook.own_data.messages import TableError, counted, listed
from fitbook.own_data.reading import kind_of
from fitbook.own_data.settings import (
    NAME_GROUP,
    OMIT,
    VOUCH,
    Settings,
    checked_costs,
    checked_settings,
)
from fitbook.own_data.study import columns, questions
from fitbook.own_data.study.cases import Case
from fitbook.own_data.study.groups import (
    FEWEST_GROUPS,
    find_groups,
    find_series,
    find_twins,
)
from fitbook.own_data.study.order import (
    check_time,
    find_time,
    order_as_time,
    with_whole_date,
    without_parts,
)
from fitbook.own_data.study.target import Target, usable_target

MIN_ROWS = 30
MIN_GROUPS = 5


@dataclass(frozen=True)
class Study:
    """Features and target, and the cases in which a model will be judged."""

    X: pd.DataFrame
    y: pd.Series
    cases: list[Case]  # known groups come before new ones
    kept: tuple[str, ...]
    costs: list[float] | None
    decisions: list[str]
    worries: list[str]

    @property
    def classifying(self) -> bool:
        return bool(self.cases[0].target.classes)

    @property
    def skewed(self) -> bool:
        return self.cases[0].target.skewed


def plan_study(
    table: pd.DataFrame,
    target: object,
    *,
    group: object = None,
    time: object = None,
    leave_out: Iterable[object] = (),
    keep: Iterable[object] = (),
    keep_repeats: bool = False,
    task: str | None = None,
    costs: Mapping[object, float] | None = None,
    seed: int = 0,
) -> Study:
    asked = checked_settings(table, target, group, time, leave_out, keep, task)
    table, said = columns.with_one_spelling(table.reset_index(drop=True), asked.kept)
    if not asked.time:
        # A column that is left out still shows when a row happened, and to whom.
        found, notes = find_time(
            table.drop(columns=[asked.target, *asked.kept]), table[asked.target]
        )
        asked, said = replace(asked, time=found), said + notes
    features, unusable = _features(table, asked)
    if asked.time:
        dates = with_whole_date(table, asked.time)
        table[dates.name], asked = dates, replace(asked, time=str(dates.name))
    worries = questions.missing_codes(table[[*features, asked.target]])
    table, y, notes = _usable_rows(table, asked, task)
    said = notes + said + unusable

    twins, notes = np.arange(len(y)), []
    if not (keep_repeats or asked.time):
        twins, notes = find_twins(
            table[[n for n in features if n != asked.group] or features]
        )
    said += notes
    base = Case(table[features], Target(y), table.get(asked.time), twins, seed)
    others = table.drop(columns=[asked.target, *filter(None, [asked.time])])
    if base.time is not None and kind_of(base.time) == "date":
        # A month is a season, and no group that could be new.
        others = without_parts(others, base.time)
    marks = [asked.group] if asked.group else _measured_groups(base, others)
    labels = table[marks[0]] if marks else None
    if base.time is None and asked.target not in asked.kept:
        base, notes = _as_series(base, table, asked, labels)
        said += notes
    if base.time is not None:
        series = find_series(others.loc[base.X.index], base.time)
        context = table[[*series, *filter(None, [asked.time])]]
        base = replace(base, keys=(series,) if series else (), context=context)
    cases, notes = _cases(base, labels, asked)
    said += notes

    doubtful = base.X.drop(columns=[*asked.kept, *marks[:1]], errors="ignore")
    worries += questions.target_questions(y)
    worries += questions.feature_questions(doubtful, base.time is not None)
    if also := [name for name in marks[1:] if kind_of(table[name]) == "text"]:
        worries.append(
            f"Rows are also alike within {listed(also)}. If you will predict for new "
            f"values of one of these, {NAME_GROUP}."
        )
    if (
        labels is not None
        and base.time is None
        and y.groupby(labels).nunique().max() == 1
    ):
        worries.append(
            f"The target never differs within {labels.name!r}. That is fine if it "
            f"names a subject. If it is recorded with the outcome, {OMIT}."
        )
    checked = checked_costs(costs, base.target.classes)
    return Study(base.X, base.target.y, cases, asked.kept, checked, said, worries)


def _features(table: pd.DataFrame, asked: Settings) -> tuple[list[str], list[str]]:
    names = [name for name in table if name not in [asked.target, *asked.left_out]]
    if not names:
        raise TableError("No column is left to predict from.")
    doubtful = [name for name in names if name not in [*asked.kept, asked.time]]
    unusable, notes = columns.find_unusable(table[doubtful])
    if unusable and len(unusable) == len(names):  # the verdict will say as much
        unusable, notes = [], []
    if asked.left_out:
        notes.insert(0, f"Left out, as you asked: {listed(asked.left_out, 30)}.")
    return [name for name in names if name not in unusable], notes


def _usable_rows(
    table: pd.DataFrame, asked: Settings, task: str | None
) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    said = []
    for name in filter(None, [asked.target, asked.time, asked.group]):
        if gaps := table[name].isna().sum():
            said.append(f"Set aside {counted(gaps, 'row')} with no {name!r}.")
        table = table.dropna(subset=name)
    _check_enough(table[asked.target], said)
    if asked.time:
        check_time(table[asked.time])
        table = table.sort_values(asked.time, kind="stable")
    y, notes = usable_target(table[asked.target], task, asked.target in asked.kept)
    _check_enough(y, said + notes)
    return table.loc[y.index], y, notes + said


def _check_enough(y: pd.Series, said: list[str]) -> None:
    if len(y) < MIN_ROWS:
        problem = (
            f"Too few rows: {len(y)} with a usable {y.name!r}, and it takes "
            f"{MIN_ROWS} to fit a model and test it too."
        )
    elif y.nunique() == 1:
        problem = (
            f"The target {y.name!r} is constant: it is {listed(y[:1])} in every usable "
            "row, so there is nothing to predict."
        )
    else:
        return
    raise TableError(" ".join([problem, *said]))


def _measured_groups(base: Case, table: pd.DataFrame) -> list[str]:
    # Copies of a row agree in every column, and would make each look like a group.
    once = np.unique(base.together, return_index=True)[1]
    marks = find_groups(table.iloc[once], base.target.answers[once])
    if base.time is None:
        return marks
    # A value that never returns marks a stretch of time, which the split respects.
    cut = len(table) * 4 // 5
    return [
        n for n in marks if table[n][cut:].isin(table[n][:cut].dropna()).mean() > 0.02
    ]


def _as_series(
    base: Case, table: pd.DataFrame, asked: Settings, labels: pd.Series | None
) -> tuple[Case, list[str]]:
    """Take the file's order for time if the target runs in it, and no date is kept."""
    groups = None if labels is None else _numbered(labels)
    time, notes = order_as_time(base.X, base.target.y, groups)
    if time is None or any(kind_of(table[name]) == "date" for name in asked.kept):
        return base, []
    order = time.sort_values(kind="stable").index
    X, y, apart = base.X.loc[order], base.target.y[order], np.arange(len(order))
    return Case(X, Target(y), time[order], apart, base.seed), notes


def _numbered(labels: pd.Series) -> np.ndarray:
    """Number the groups. A row without a label is a group of its own."""
    codes = pd.factorize(labels)[0]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _cases(
    base: Case, labels: pd.Series | None, asked: Settings
) -> tuple[list[Case], list[str]]:
    cases, notes = [base], []
    if labels is not None:
        name, groups = str(labels.name), _numbered(labels[base.X.index])
        if asked.group and groups.max() + 1 < MIN_GROUPS:
            raise TableError(
                f"The group {name!r} has {counted(groups.max() + 1, 'value')}, and it "
                f"takes {MIN_GROUPS} groups to fit, choose and test on separate ones."
            )
        keys = tuple(dict.fromkeys([(name,), *base.keys]))
        known = replace(base, group=name, known=True, keys=keys)
        new = replace(base, group=name, together=groups, twins=base.together, keys=())
        # Where each group has a clock of its own, a new one is tested from its start.
        if base.time is not None and base.time.name is None and not base.time.is_unique:
            new = replace(new, time=None)
        is_label = columns.is_numbering(labels) or (
            kind_of(labels) == "text" and not columns.has_words(labels)
        )
        if is_label and base.X.shape[1] > 1:  # a new group's label says nothing
            new = new.without([name])
        if asked.group:
            cases = [new]
        elif labels.nunique() < FEWEST_GROUPS or name in asked.kept:
            cases = [known if name in base.X else base]
        else:
            cases = [known, new] if name in base.X else [new]
    cases = [case for case in cases if case.final and case.folds]
    if not cases:
        raise TableError(
            "Too few rows to split. Fitting, choosing and testing each need their own "
            "rows (and their own groups and times, if any), with more than one value "
            "of the target to learn from."
        )
    if cases[0].group and not asked.group:
        judged = " and on ".join(case.rows for case in cases)
        notes.append(
            f"Rows with the same {cases[0].group!r} have similar targets, so models "
            f"are judged on {judged}."
            + f" For new ones alone, {NAME_GROUP}; for known ones alone, {VOUCH}."
            * (len(cases) > 1)
        )
    return cases, notes
