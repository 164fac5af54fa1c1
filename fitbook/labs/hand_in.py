"""Refit whatever the reader hands in, or tell her why it cannot be scored."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from fitbook.answers import WrongForm, values
from fitbook.exercises import UNANSWERED
from fitbook.labs.holding import Side


class BadHandIn(ValueError):
    """It cannot be scored. The message tells the reader why."""


@dataclass(frozen=True)
class Refitter:
    """Her rows, and the kind of prediction that a model must make from them."""

    rows: pd.DataFrame
    target: str
    predicts: str
    groups: np.ndarray | None

    def columns(self, columns: Any) -> list[str]:
        is_one = isinstance(columns, str) or not isinstance(columns, Iterable)
        names = [columns] if is_one else list(columns)
        if not names or not all(isinstance(name, str) for name in names):
            raise BadHandIn("Give the columns second, as a list of their names.")
        features = self.rows.columns.drop(self.target)
        for name in names:
            if name == self.target:
                raise BadHandIn(f"{name!r} is the target: take it out of the columns.")
            if names.count(name) > 1:
                raise BadHandIn(f"{name!r} is among your columns twice.")
            if name not in features:
                near = get_close_matches(name, map(str, features), n=1)
                guess = f" Did you mean {near[0]!r}?" if near else ""
                raise BadHandIn(
                    f"The lab's table has no column {name!r}.{guess} To add a column, "
                    "hand in a function predict(rows, new_rows) that adds it to both."
                )
        return names

    def predictions(self, model: Any, columns: Iterable[str], side: Side) -> np.ndarray:
        method = "predict_proba" if self.predicts == "probabilities" else "predict"
        _refuse_other_than_model(model)
        new_rows = side.features[list(columns)].copy()
        try:
            if hasattr(model, "fit"):
                predicted = self._refitted(model, method, new_rows)
            else:
                predicted = model(self.rows.copy(), new_rows)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise BadHandIn(
                f"Refitted on the lab's rows, your model gave {type(error).__name__}: "
                f"{cause}\nThe check begins from the rows as you got them, and the "
                "unseen rows have only the columns that you list. Do any cleaning "
                "inside a pipeline, or inside a function predict(rows, new_rows)."
            ) from error
        return self._as_array(predicted, len(side.actual))

    def only(self, kept: np.ndarray) -> "Refitter":
        """The same, with some of her rows: a mask, or their positions."""
        return replace(
            self,
            rows=self.rows.iloc[kept].reset_index(drop=True),
            groups=None if self.groups is None else self.groups[kept],
        )

    def out_of_fold(
        self, model: Any, columns: Iterable[str], folds: np.ndarray
    ) -> np.ndarray:
        """A prediction for each of her rows, by a model fitted to the other folds."""
        parts = []
        for fold in np.unique(folds):
            is_held = folds == fold
            held = self.rows[is_held].reset_index(drop=True)
            side = Side(held, held[self.target], [])
            parts.append(self.only(~is_held).predictions(model, columns, side))
        return np.concatenate(parts)[np.argsort(np.argsort(folds, kind="stable"))]

    def _refitted(self, model: Any, method: str, new_rows: pd.DataFrame) -> Any:
        from sklearn.base import clone  # too slow to import with every chapter

        model = getattr(model, "best_estimator_", model)  # a search that has chosen
        by_group = "Group" in type(getattr(model, "cv", None)).__name__
        options = {"groups": self.groups} if by_group else {}

        def attempt(form: Callable[[pd.DataFrame], Any]) -> Any:
            fresh, rows = clone(model, safe=False), self.rows.copy()
            fresh.fit(form(rows[new_rows.columns]), rows[self.target], **options)
            return getattr(fresh, method)(form(new_rows))

        try:
            return attempt(pd.DataFrame.copy)
        except Exception:
            with suppress(Exception):  # she may have written it for arrays
                return attempt(lambda table: table.to_numpy(copy=True))
            raise

    def _as_array(self, predicted: Any, count: int) -> np.ndarray:
        classes = self.rows[self.target].nunique()
        if predicted is ...:
            raise BadHandIn(UNANSWERED)
        if predicted is None or hasattr(predicted, "fit"):
            raise BadHandIn("Your function must `return` predictions for new_rows.")
        is_labeled = isinstance(predicted, pd.Series | pd.DataFrame)
        if is_labeled and set(predicted.index) == set(range(count)):
            predicted = predicted.sort_index()  # she may have sorted the new rows
        try:
            array = np.asarray(predicted)
        except ValueError:
            raise BadHandIn("Your predictions are of unequal lengths.") from None
        if array.shape == (count, 1):
            array = array[:, 0]
        shape: tuple[int, ...] = (count,)
        if self.predicts == "intervals":
            shape = count, 2
            array = array.T if array.shape == (2, count) else array
        elif self.predicts == "probabilities" and classes > 2:
            shape = count, classes
        elif self.predicts == "probabilities" and array.shape == (count, 2):
            array = array[:, 1]
        if array.shape != shape:
            raise BadHandIn(
                f"The {count:,} unseen rows need {self.predicts} of shape {shape}, "
                f"and yours have shape {array.shape}. Predict for each of new_rows, "
                "and drop none."
            )
        self._refuse_wrong_values(array)
        return array

    def _refuse_wrong_values(self, array: np.ndarray) -> None:
        target, is_numeric = self.rows[self.target], array.dtype.kind in "biuf"
        if pd.isna(array).any():
            raise BadHandIn("Some of your predictions are missing (NaN).")
        if self.predicts == "probabilities":
            if not is_numeric or array.min() < 0 or array.max() > 1:
                raise BadHandIn("This lab needs probabilities, from 0 to 1.")
        elif self.predicts == "intervals":
            if not is_numeric or (array[:, 0] > array[:, 1]).any():
                raise BadHandIn("Each interval must be two numbers, low and then high.")
        elif target.dtype.kind not in "biuf" and not set(array) <= set(target):
            raise BadHandIn(f"Predict the target's own labels: {sorted(set(target))}.")


def one_number(expected: Any) -> float:
    with suppress(WrongForm):
        if np.isfinite(number := float(values(expected, 0.0)[0])):
            return number
    raise BadHandIn(
        "Give the expected score last, as one number. Of several, take the mean."
    )


def _refuse_other_than_model(model: Any) -> None:
    if isinstance(model, type):
        raise BadHandIn(f"Hand in a model, not its class: write {model.__name__}().")
    if hasattr(model, "fit"):
        return
    try:
        signature(model).bind("rows", "new_rows")
    except (TypeError, ValueError):
        raise BadHandIn(
            "Give your model first: an estimator, or a function predict(rows, "
            "new_rows) that returns predictions, with no parentheses after its name."
        ) from None
