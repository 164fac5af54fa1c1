"""Reading a quick question, and the answers that are stored for the site."""

import pytest

from fitbook.exercises import Exercise
from fitbook.workbook.keys import Key
from tools.notebooks.questions import read_question

QUESTION = """**Question 2.** Which is
even? <!-- given: 3 -->

**a.** One

**b.** Two

**c.** Three

<details><summary>Answer</summary>

**a.** No. It is odd.

**b.** Right. It has
two halves.

**c.** No. It is prime.

</details>"""


def test_a_question_is_read():
    question = read_question(QUESTION)
    assert (question.number, question.stem) == (2, "Which is\neven?")
    assert [(o.text, o.is_right) for o in question.options] == [
        ("One", False),
        ("Two", True),
        ("Three", False),
    ]
    assert question.options[1].reason == "Right. It has two halves."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("No. It is odd", "Right. It is odd", "one is right"),
        ("Right.", "No.", "one is right"),
        ("No. It is odd", "It is odd", "must begin"),
        ("**c.** No. It is prime.", "", "one paragraph for each"),
        ("**c.** Three", "**d.** Three", "lettered"),
        ("Answer", "Solution", "folded"),
    ],
)
def test_a_malformed_question_is_refused(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_question(QUESTION.replace(old, new))


def key(right=0.5, wrong=0.25, hint="Half of it.", decimals=2):
    plain = Exercise(right, hints=[(wrong, hint)], decimals=decimals).plain()
    return Key(**plain)


@pytest.mark.parametrize(
    "change", [{"right": 0.503}, {"wrong": 0.3}, {"hint": "Other."}, {"decimals": 1}]
)
def test_a_stale_answer_is_told_from_the_last_digits_of_a_run(change):
    assert key().agrees_with(key(right=0.50001))
    assert not key().agrees_with(key(**change))
