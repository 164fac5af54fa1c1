"""Exercises and quick questions as forms, which answers.js checks in the page."""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from nbformat import NotebookNode

from fitbook.answers import NOT_A_NUMBER
from fitbook.exercises import RIGHT, TOO_ROUND, VERY_CLOSE, WRONG, Exercise
from fitbook.workbook.book import tags
from fitbook.workbook.keys import Key
from tools.notebooks.keys import labels
from tools.notebooks.questions import read_question, split_options

FORM = """\
<form class="answer {kind}" id="{kind}-{number}" data-key="{key}" autocomplete="off">

{asked}

<div class="reply needs-script">{boxes}<button>Check</button></div>
<div class="feedback" role="status"></div>

{after}

</form>
"""
OPTION = (
    '<label class="option"><input type="{type}" name="answer" value="{letter}">'
    "**{letter}.** {text}</label>"
)
BOX = '<label>{label}<input type="text" name="answer" autocapitalize="off"></label>'
NEEDS_PYTHON = (
    '<span class="needs-python">This needs Python. '
    "[Run it yourself](run-it-yourself.md){then}.</span>"
)
THEN_HERE = '<span class="needs-script">, then check your answer here</span>'
NUMBER = re.compile(r"fb\.check\(\s*(\d+)")


def rule(values: list, says: str, tolerance: float = 0) -> dict[str, Any]:
    return {"values": values, "tolerance": tolerance, "says": says.strip()}


def rules(key: Key) -> Iterator[dict[str, Any]]:
    """Each answer that earns words of its own, with what the notebook's check says to
    it. The right one comes first, and the first that fits is used."""
    exercise, right = key.exercise, key.right
    yield rule(right, RIGHT, exercise.tolerance)
    for wrong, hint in key.hints:
        yield rule(wrong, f"{WRONG} {hint}", exercise.tolerance)
    if all(isinstance(each, float) for each in right):
        yield from near_misses(key)


def near_misses(key: Key) -> Iterator[dict[str, Any]]:
    """A percentage, too few decimals, or a last digit that is one off."""
    bare, right = Exercise(key.right, **key.options), key.right
    scaled = [each * 100 for each in right]
    if (says := bare.feedback(scaled)) not in (RIGHT, otherwise(key)):
        yield rule(scaled, says, 100 * bare.tolerance)
    # Each value may be rounded in its own way, so each has a list to choose from.
    roundings: list[list[float]] = [[] for _ in right]
    complaint = ""
    for at, value in enumerate(right):
        for rounded in sorted({round(value, decimals) for decimals in range(-6, 7)}):
            says = bare.feedback([*right[:at], rounded, *right[at + 1 :]])
            if says == RIGHT or TOO_ROUND in says:
                roundings[at].append(rounded)
                complaint = complaint if says == RIGHT else says
    if complaint:
        yield rule(roundings, complaint)
    if key.options["decimals"] is not None:
        yield rule(right, f"{WRONG} {VERY_CLOSE}", 2 * bare.tolerance)


def otherwise(key: Key) -> str:
    return f"{WRONG} {key.options['otherwise']}"


def options(texts: dict[str, str], kind: str) -> str:
    return "\n\n".join(
        OPTION.format(type=kind, letter=letter, text=text)
        for letter, text in texts.items()
    )


def form(kind: str, number: int, key: dict[str, Any], **parts: str) -> str:
    parts = {"asked": "", "boxes": "", "after": ""} | parts
    data = escape(json.dumps(key, ensure_ascii=False))
    return FORM.format(kind=kind, number=number, key=data, **parts)


def question_form(source: str) -> str:
    question = read_question(source)
    right = [option.letter for option in question.options if option.is_right]
    texts = {option.letter: option.text for option in question.options}
    return form(
        "question",
        question.number,
        {"rules": [rule(right, RIGHT[0])], "otherwise": WRONG[0]},
        asked=f"**Question {question.number}.** {question.stem}\n\n"
        + options(texts, "radio"),
        after=source[source.index("<details>") :],
    )


def exercise_form(number: int, key: Key, texts: dict[str, str], names: list) -> str:
    data = {
        "rules": list(rules(key)),
        "otherwise": otherwise(key).strip(),
        "unreadable": f"{WRONG} {NOT_A_NUMBER}",
        "isSet": key.is_set,
    }
    if key.is_choice:
        asked = options(texts, "checkbox" if key.is_set else "radio")
        return form("exercise", number, data, asked=asked)
    if key.is_set or len(key.right) == 1:
        names = [", ".join(["Your answer", *names])]
    boxes = "".join(BOX.format(label=escape(name)) for name in names)
    return form("exercise", number, data, boxes=boxes)


def exercise_parts(
    prompt: str, cell: NotebookNode, keys: dict[int, Key], printed: bool
) -> tuple[str, bool, str]:
    """The prompt, whether the answer cell has code worth showing, and what follows."""
    number = int(NUMBER.findall(cell.source)[-1])
    key, by_hand = keys.get(number), "by-hand" in tags(cell)
    shows_code = not by_hand and len(cell.source.splitlines()) > 2
    then = THEN_HERE if key and not printed else ""
    note = "" if by_hand else NEEDS_PYTHON.format(then=then)
    if printed or not key:
        return prompt, shows_code, note
    prompt, texts = split_options(prompt) if key.is_choice else (prompt, {})
    reply = exercise_form(number, key, texts, labels(cell))
    return prompt, shows_code, f"{note}\n\n{reply}"
