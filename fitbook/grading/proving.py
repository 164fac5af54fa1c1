"""Which exercises can carry marks on other rows, and why the rest cannot."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fitbook.claims import BROKEN
from fitbook.exercises import RIGHT, Exercise, find_key
from fitbook.grading.handout import expect
from fitbook.grading.hidden import NotScored, handed_in
from fitbook.grading.problems import Problem
from fitbook.grading.prose import numbers, stale_numbers
from fitbook.grading.trial import CodeFailed, Trial, trial
from fitbook.workbook.keys import Key

BOOKS_ANSWER = "That is the answer for the book's rows. This assignment has other rows."


class Unfit(Exception):
    """The exercise can carry no marks. The message tells the teacher why."""


@dataclass
class Public:
    """An exercise on the book's rows."""

    key: Key
    printed: str = ""
    lengths: set[int] = field(default_factory=set)  # of the tables that it loads


@dataclass
class Proof:
    keys: dict[int, Key] = field(default_factory=dict)
    unfit: dict[int, str] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def form(key: Key) -> tuple[float | str, ...]:
    """The kind of each value, and nothing of what it is."""
    return tuple("word" if isinstance(part, str) else 0.0 for part in key.right)


def on_public_rows(problem: Problem, setup: list[str]) -> Public:
    with trial() as kernel:
        for code in setup:
            kernel.run(code)
        key = _key(kernel, problem, dict(kernel.names))
        return Public(key, "".join(map(kernel.run, problem.code)), kernel.lengths)


def prove(
    chosen: list[Problem], setup: list[str], public: dict[int, Public], seed: int
) -> Proof:
    """Solve each as a student would, and only then consult its key."""
    with trial(seed) as kernel:
        proof = Proof(tables=kernel.tables)
        try:
            for code in setup:
                kernel.run(code)
        except CodeFailed as error:
            why = f"the chapter's code fails on the new rows ({error})"
            return Proof(unfit={problem.number: why for problem in chosen})
        names = dict(kernel.names)
        for problem in chosen:
            number, before = problem.number, public[problem.number]
            try:
                answer = _solved(kernel, problem, before)
                key = _key(kernel, problem, names)
                if key.exercise.feedback(answer) != RIGHT:
                    raise Unfit("the book's solution is wrong for the new rows")
                if not _has_moved(key, before.key):
                    raise Unfit("the new rows leave its answer within the tolerance")
                proof.keys[number] = _with_true_hints(key, before.key, problem)
            except Unfit as why:
                proof.unfit[number] = str(why)
            except (CodeFailed, LookupError, NotScored) as error:
                proof.unfit[number] = f"it fails on the new rows ({error})"
        return proof


def _key(kernel: Trial, problem: Problem, names: dict) -> Key:
    kernel.run(problem.key, names)
    try:
        key = find_key(problem.number)
    except LookupError as error:
        raise CodeFailed(str(error).partition("checked: ")[2]) from None
    if not isinstance(key, Exercise) or not (plain := key.plain()):
        raise CodeFailed("its answer is no longer a few values")
    return Key(**plain)


def _solved(kernel: Trial, problem: Problem, public: Public) -> object:
    """The book's answer on the new rows, if the prompt is true of them."""
    expect({problem.number: form(public.key)})
    printed = "".join(map(kernel.run, problem.code))
    if stale := stale_numbers(problem.prompt, public.printed, printed):
        raise Unfit(f"its prompt quotes {', '.join(stale)}, from the book's rows")
    if _counts_rows(problem.prompt, public.lengths):
        raise Unfit("its prompt counts on the length of the book's table")
    names = dict(kernel.names)
    kernel.run(problem.solution, names)
    answer = handed_in(problem.number)
    # The reasoning counts too: it may be what chooses the model to answer with.
    if broken := re.search(f'{BROKEN} (".*")', kernel.run(problem.claims, names)):
        raise Unfit(f"its prompt or solution says {broken[1]}, which no longer holds")
    return answer


def _counts_rows(prompt: str, lengths: set[int]) -> bool:
    """Whether it asks for "the first" so many that too few would be left."""
    counts = numbers(" ".join(re.findall(r"\bfirst ([\d,]+)", prompt)))
    return any(n / 2 < float(count) <= n for count in counts for n in lengths)


def _has_moved(key: Key, public: Key) -> bool:
    """So far that no answer, however rounded, would pass both keys."""
    reach = key.exercise.tolerance + public.exercise.tolerance
    wide = Exercise(key.as_answer(key.right), tolerance=reach)
    return wide.feedback(public.as_answer(public.right)) != RIGHT


def _with_true_hints(key: Key, public: Key, problem: Problem) -> Key:
    """A hint may quote only the numbers that the exercise states."""
    stated = numbers(" ".join([problem.prompt, *problem.code]))
    hints = [(public.right, BOOKS_ANSWER)]
    for wrong, hint in key.hints:
        with suppress(TypeError):
            if not np.isfinite(wrong).all():
                continue
        if numbers(hint) <= stated:
            hints.append((wrong, hint))
    is_true = numbers(key.options["otherwise"]) <= stated
    options = key.options if is_true else key.options | {"otherwise": ""}
    return replace(key, hints=hints, options=options)
