"""An answer key as plain values, which a notebook's metadata can hold."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from nbformat import NotebookNode

from fitbook.answers import values
from fitbook.exercises import Exercise
from fitbook.workbook.book import tags

# Where the key cell's metadata holds them, as text: a browser that saved the notebook
# would turn the number 8.0 into 8, and the file would count as changed.
STORED = "answers"


@dataclass(frozen=True)
class Key:
    """The arguments of an `Exercise` whose answer is a few numbers or words."""

    right: list
    is_set: bool
    hints: list
    options: dict[str, Any]

    @property
    def exercise(self) -> Exercise:
        hints = [(self.as_answer(wrong), hint) for wrong, hint in self.hints]
        return Exercise(self.as_answer(self.right), hints=hints, **self.options)

    @property
    def is_choice(self) -> bool:
        return all(isinstance(each, str) and len(each) == 1 for each in self.right)

    def as_answer(self, parts: list) -> Any:
        return set(parts) if self.is_set else tuple(parts)

    def agrees_with(self, other: "Key") -> bool:
        """Whether they differ by far less than a reader's answer may."""
        mine, theirs = (
            tuple([key.right, *(part for hint in key.hints for part in hint)])
            for key in (self, other)
        )
        if (self.options, len(mine)) != (other.options, len(theirs)):
            return False
        leeway = self.exercise.tolerance / 10
        return all(
            one == two if isinstance(one, str) else np.isclose(one, two, atol=leeway)
            for pair in zip(mine, theirs)
            for one, two in zip(*(values(part, part) for part in map(_tuple, pair)))
        )


def _tuple(part: Any) -> tuple:
    return tuple(part) if isinstance(part, list) else (part,)


def read_keys(plain: str) -> dict[int, Key]:
    return {int(number): Key(**key) for number, key in json.loads(plain).items()}


def stored_keys(notebook: NotebookNode) -> dict[int, Key]:
    cells = (cell for cell in notebook.cells if "check" in tags(cell))
    return read_keys(next(cells, NotebookNode(metadata={})).metadata.get(STORED, "{}"))
