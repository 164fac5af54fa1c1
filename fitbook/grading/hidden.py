"""What the hidden tests call, in the student's kernel. A pass must print RIGHT."""

import runpy
from typing import Any

from fitbook.exercises import RIGHT, UNANSWERED, find_key
from fitbook.grading.course import KEY
from fitbook.grading.handout import LabReceipt, Receipt
from fitbook.labs import Lab
from fitbook.workbook.keys import Key


class NotScored(Exception):
    """Neither right nor wrong, so a person must look."""


def require_exercise(number: int, **key: Any) -> None:
    Key(**key).exercise.require(handed_in(number))
    print(RIGHT)


def require_lab() -> None:
    answer, receipt = handed_in(1), find_key(1)
    assert isinstance(receipt, LabReceipt)
    runpy.run_path(str(receipt.folder.parent / KEY))
    lab = find_key(1)
    if not isinstance(lab, Lab) or not lab.rows().equals(receipt.rows()):
        raise NotScored(
            "The key no longer gives the rows that were handed out. Mark with the "
            "versions of fitbook and NumPy that made the assignment."
        )
    said = lab.feedback(answer)
    if not lab.results and said != UNANSWERED:
        raise NotScored(said)
    if not said.startswith(RIGHT):
        raise AssertionError(said)
    print(said)


def handed_in(number: int) -> Any:
    receipt = find_key(number)
    if not isinstance(receipt, Receipt) or not receipt.handed_in:
        raise NotScored(f"No answer reached fb.check({number}, …).")
    return receipt.handed_in[0]
