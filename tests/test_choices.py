"""A reader who guesses by a rule does little better than one who guesses at random."""

import re
from collections import Counter

import pytest

from fitbook.workbook.solutions import solution_code
from tools.notebooks import chapter_paths, read
from tools.notebooks.questions import questions


@pytest.fixture(scope="module")
def notebooks():
    return [read(path) for path in chapter_paths()]


@pytest.fixture(scope="module")
def asked(notebooks):
    return [question for notebook in notebooks for question in questions(notebook)]


def test_no_letter_answers_half_of_the_exercises(notebooks):
    answers = Counter(
        letter
        for notebook in notebooks
        for cell in notebook.cells
        for letter in re.findall(r'fb\.check\(\d+, "([a-d])"\)', solution_code(cell))
    )
    assert max(answers.values()) < answers.total() / 2, answers


@pytest.mark.parametrize(
    "guess",
    [
        lambda options: options[0],
        lambda options: options[1],
        lambda options: options[2],
        lambda options: options[-1],
        lambda options: max(options, key=lambda option: len(option.text)),
        lambda options: min(options, key=lambda option: len(option.text)),
    ],
    ids=["first", "second", "third", "last", "longest", "shortest"],
)
def test_no_rule_answers_two_questions_in_five(asked, guess):
    assert sum(guess(question.options).is_right for question in asked) < 0.4 * len(
        asked
    )
