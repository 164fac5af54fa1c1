"""A lab: its pass mark, and how near to her score a reader's estimate must come."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pandas as pd

from fitbook.exercises import UNANSWERED, WRONG, Checker, find_key, is_blank
from fitbook.labs.hand_in import BadHandIn, Refitter, one_number
from fitbook.labs.holding import Side, clustered, hold_out, typical, unit_ranks
from fitbook.labs.results import Flattery, Result, Wording

CONFIDENCE = 0.997  # three standard errors, when the rows are many
RESAMPLES = 300
BLOCKS = 12  # stretches of time, each resampled whole
FOLDS = 5
SET_ASIDE = 0.25  # of her rows, which she may have kept from the model to test it
CLEARLY = 2  # standard errors of an honest estimate
FREE_HAND_INS = 3
WORN_OUT = (
    "That was hand-in {}. Each choice that you make by the unseen rows wears them "
    "out a little, and their score begins to flatter you. Choose on your own rows."
)


def lab_rows(number: int = 1) -> pd.DataFrame:
    """Your rows of this lab's table, as a fresh copy."""
    return _find_lab(number).rows()


def lab_results(number: int = 1) -> list[Result]:
    """How each of your hand-ins did, from the first to the latest."""
    return list(_find_lab(number).results)


def _find_lab(number: int) -> "Lab":
    if not isinstance(key := find_key(number), Lab):
        raise LookupError(f"Exercise {number} is not a lab.")
    return key


class Lab(Checker):
    """A table with rows held out. Its answer is (model, columns, expected score).

    A model is a scikit-learn estimator, or a function `predict(rows, new_rows)`.

    metric: a function of actual and predicted. `actual` keeps the table's index.
    name, decimals: how the feedback calls and prints it.
    baseline: a model and its columns.
    reference: a model and its columns, or else the perfect score.
    share: how much of the way from baseline to reference is good enough.
    predicts: "probabilities" are, of two classes, those of the last in sorted order.
        "intervals" are two columns, low and high.
    unseen: the share of rows, groups or times that is held out.
    groups: a column, or a label for each row. A group is held out whole, and an
        estimate that looks as if it came from split groups is turned down.
    time: likewise. The latest rows are held out.
    stand_alone: for a table in which one row gives away another's target.
    late: columns not yet known for the unseen rows, which get a typical value.
    validated_on: the share of her rows that her own estimate is taken to rest on.
    drift: a share of the score, added to the margin, for a world that changes.
    gap_hint, weak_hint: for a score worse than she expected, and for a poor one.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        *,
        target: str,
        seed: int,
        metric: Callable[[pd.Series, np.ndarray], float],
        name: str,
        higher_is_better: bool,
        baseline: tuple[Any, Iterable[str]],
        reference: tuple[Any, Iterable[str]] | float,
        share: float,
        predicts: Literal["values", "probabilities", "intervals"] = "values",
        unseen: float = 0.3,
        groups: str | pd.Series | np.ndarray | None = None,
        time: str | pd.Series | np.ndarray | None = None,
        stand_alone: bool = False,
        late: Iterable[str] = (),
        validated_on: float = 0.25,
        drift: float = 0,
        decimals: int = 3,
        gap_hint: str = "",
        weak_hint: str = "",
    ) -> None:
        if predicts not in ("values", "probabilities", "intervals"):
            raise ValueError(f"A lab cannot judge {predicts!r}")
        if groups is not None and time is not None:
            raise ValueError("Hold rows out by groups or by time, not by both")
        if not (0 < unseen < 1 and 0 < validated_on <= 1 and share > 0):
            raise ValueError("unseen, validated_on and share are fractions above 0")
        self.results: list[Result] = []
        self._metric, self._name, self._late = metric, name, list(late)
        self._sign = 1 if higher_is_better else -1
        self._seed, self._validated_on, self._drift = seed, validated_on, drift

        self._is_dated, self._stand_alone = time is not None, stand_alone
        units = unit_ranks(table, time if self._is_dated else groups)
        rng = np.random.default_rng(seed)
        hers, held = hold_out(units, unseen, self._is_dated, rng)
        self._rows = table.iloc[hers].reset_index(drop=True)
        self._her_units = pd.factorize(units[hers], sort=True)[0]
        her_groups = None if groups is None else units[hers]
        self._refitter = Refitter(self._rows, target, predicts, her_groups)
        self._wording = Wording(
            name, self._sign, decimals, len(held), gap_hint, weak_hint
        )
        self._hers, self._unseen = (
            Side(
                table.iloc[at].drop(columns=target).reset_index(drop=True),
                table[target].iloc[at],
                clustered(units[at], BLOCKS if self._is_dated else None),
            )
            for at in (hers, held)
        )
        for column in self._late:
            self._unseen.features[column] = typical(self._rows[column], len(held))

        self._baseline = self._score(
            self._refitter.predictions(*baseline, self._unseen)
        )
        if isinstance(reference, tuple):
            reference = self._score(
                self._refitter.predictions(*reference, self._unseen)
            )
        gain = max(self._sign * (reference - self._baseline), 0)
        self._needed = self._baseline + self._sign * share * gain

    def rows(self) -> pd.DataFrame:
        return self._rows.copy()

    def judge(self, model: Any, columns: Any, expected: Any) -> Result:
        """Refit a copy of the model and score it. This counts as no hand-in."""
        columns, expected = self._refitter.columns(columns), one_number(expected)
        predicted = self._refitter.predictions(model, columns, self._unseen)
        score = self._score(predicted)
        beats_baseline = self._sign * (score - self._baseline) > 0
        is_hopeful = self._sign * (expected - score) > 0
        whole = self._cross_validated(model, columns, split=False)
        flattery = self._flattery(model, columns, whole) if is_hopeful else None
        margin = self._margin(model, columns, predicted, score, whole)
        if self._sign * (score - expected) > margin:
            margin += self._gain_from_refitting(model, columns, score)
        result = Result(
            score,
            self._baseline,
            self._needed,
            expected,
            margin,
            is_good=beats_baseline and self._sign * (score - self._needed) >= 0,
            late=tuple(column for column in columns if column in self._late),
            flattery=flattery if flattery and flattery.explains(expected) else None,
        )
        if self._stand_alone and result.is_good:
            self._refuse_peeking(model, columns, predicted, score)
        if not result.is_close:
            self._refuse_wrong_scale(result)
        return result

    def feedback(self, answer: Any) -> str:
        if is_blank(answer):
            return UNANSWERED
        if not isinstance(answer, tuple | list) or len(answer) != 3:
            return f"{WRONG} Hand in three things: model, columns, expected score."
        if is_blank(answer[1]):
            return UNANSWERED
        try:
            result = self.judge(*answer)
        except BadHandIn as error:
            return UNANSWERED if str(error) == UNANSWERED else f"{WRONG} {error}"
        self.results.append(result)
        lines = self._wording.lines(result)
        if len(self.results) > FREE_HAND_INS:
            lines.append(WORN_OUT.format(len(self.results)))
        return "\n".join(filter(None, lines))

    def _score(self, predicted: np.ndarray) -> float:
        try:
            score = float(self._metric(self._unseen.actual.copy(), predicted.copy()))
        except Exception as error:
            raise BadHandIn(f"Your predictions have no {self._name}: {error}") from None
        if not np.isfinite(score):
            raise BadHandIn(f"Your predictions' {self._name} comes to {score}.")
        return score

    def _margin(
        self,
        model: Any,
        columns: list[str],
        predicted: np.ndarray,
        score: float,
        whole: np.ndarray | None,
    ) -> float:
        """How far chance may part two honest scores, hers and ours."""
        from scipy import stats

        noise = self._noise(self._unseen, predicted)
        freedom = len(self._unseen.clusters) - 1
        # A few extreme rows may all be hers. A forecast, though, cannot look back.
        if not self._is_dated:
            with suppress(BadHandIn), warnings.catch_warnings(action="ignore"):
                # Groups that a model was fitted to hide how much new ones differ.
                own = whole
                if own is None:
                    own = self._refitter.predictions(model, columns, self._hers)
                noise = max(noise, self._noise(self._hers, own))
                freedom += len(self._hers.clusters) - 1
        # Rows with no mistake show no noise, so allow for two that go wrong.
        noise += (2 * (score - self._baseline)) ** 2 / len(predicted)
        ours = noise / len(predicted)
        hers = noise / (self._validated_on * len(self._rows))
        reach = stats.t.ppf((1 + CONFIDENCE) / 2, freedom)
        return float(reach * np.sqrt(ours + hers) + self._drift * abs(score))

    def _gain_from_refitting(
        self, model: Any, columns: list[str], score: float
    ) -> float:
        """We fit on all her rows, so her honest estimate may be too modest by this."""
        rng = np.random.default_rng(self._seed)
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            kept, _ = hold_out(self._her_units, SET_ASIDE, self._is_dated, rng)
            fewer = self._refitter.only(kept).predictions(model, columns, self._unseen)
            return max(self._sign * (score - self._score(fewer)), 0)
        return 0

    def _noise(self, side: Side, predicted: np.ndarray) -> float:
        """The bootstrap variance of the score, times the number of rows."""
        rng, count = np.random.default_rng(self._seed), len(side.clusters)
        scores = []
        for _ in range(RESAMPLES):
            drawn = rng.integers(count, size=count)
            at = np.concatenate([side.clusters[each] for each in drawn])
            # A resample may hold one class only, and so have no score.
            with suppress(ValueError), warnings.catch_warnings(action="ignore"):
                scores.append(self._metric(side.actual.iloc[at], predicted[at]))
        return float(np.nanvar(scores) * count / (count - 1) * len(predicted))

    def _cross_validated(
        self, model: Any, columns: list[str], split: bool
    ) -> np.ndarray | None:
        """Predictions for her rows, if they have groups, with those whole or split."""
        if self._refitter.groups is None or len(self._hers.clusters) < 2:
            return None
        rng = np.random.default_rng(self._seed)
        _, groups = np.unique(self._refitter.groups, return_inverse=True)
        folds = rng.permutation(groups.max() + 1)[groups] % FOLDS
        # A model that needs all her rows is left to the margin.
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            folds = rng.permutation(folds) if split else folds
            return self._refitter.out_of_fold(model, columns, folds)
        return None

    def _flattery(
        self, model: Any, columns: list[str], by_group: np.ndarray | None
    ) -> Flattery | None:
        """What splitting the groups does for her model, if it clearly helps.

        A few unseen groups leave a wide margin. Her own rows can tell more.
        """
        if by_group is None:
            return None
        if (shuffled := self._cross_validated(model, columns, split=True)) is None:
            return None
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            whole, split = (
                float(self._metric(self._hers.actual.copy(), each.copy()))
                for each in (by_group, shuffled)
            )
            noise = self._noise(self._hers, by_group)
            error = np.sqrt(noise / (self._validated_on * len(self._rows)))
            if self._sign * (split - whole) > CLEARLY * error:
                return Flattery(whole, split)
        return None

    def _refuse_peeking(
        self, model: Any, columns: list[str], predicted: np.ndarray, score: float
    ) -> None:
        """A scattered few rows, given alone, must keep half of the model's gain."""
        count = len(predicted)
        at = np.random.default_rng(self._seed).permutation(count)[: count // 5]
        features = self._unseen.features.iloc[at].reset_index(drop=True)
        few = Side(features, self._unseen.actual.iloc[at], [])
        with suppress(BadHandIn):
            alone = self._metric(
                few.actual, self._refitter.predictions(model, columns, few)
            )
            loss = self._sign * (self._metric(few.actual, predicted[at]) - alone)
            if loss <= abs(score - self._baseline) / 2:
                return
        raise BadHandIn(
            "Your prediction for one unseen row leans on other unseen rows, which "
            "may lie in its future. Predict each from its own columns."
        )

    def _refuse_wrong_scale(self, result: Result) -> None:
        score, expected = result.score, result.expected
        if self._sign < 0 and expected < 0 < min(score, result.baseline):
            raise BadHandIn(
                "Your expected score is negative. scikit-learn negates a "
                "score whose name begins with `neg_`: change its sign."
            )
        if 0 < score <= 1 < expected <= 100 and 30 < expected / score < 300:
            raise BadHandIn(
                "Your expected score looks like a percentage. "
                "Give it as a fraction of 1."
            )
