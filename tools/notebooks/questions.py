"""Read lettered options out of Markdown: a quick question's, or an exercise's."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from nbformat import NotebookNode

from fitbook.workbook.book import tags
from fitbook.workbook.solutions import COMMENT

LETTERED = re.compile(r"^\*\*([a-z])\.\*\* +(.+(?:\n.+)*)\n*", re.M)
QUESTION = re.compile(
    r"\*\*Question (?P<number>\d+)\.\*\* (?P<asked>.+?)\s*"
    r"<details><summary>Answer</summary>(?P<reasons>.+)</details>",
    re.S,
)
RIGHT, WRONG = "Right. ", "No. "


@dataclass(frozen=True)
class Option:
    letter: str
    text: str
    reason: str  # begins with RIGHT or WRONG

    @property
    def is_right(self) -> bool:
        return self.reason.startswith(RIGHT)


@dataclass(frozen=True)
class Question:
    number: int
    stem: str
    options: list[Option]


def split_options(markdown: str) -> tuple[str, dict[str, str]]:
    """The text without its paragraphs that open "**a.**", and those by their letter."""
    found = LETTERED.findall(markdown)
    if not ascii_lowercase.startswith("".join(letter for letter, _ in found)):
        raise ValueError("the options must be lettered a, b, c and so on")
    options = {letter: " ".join(text.split()) for letter, text in found}
    return LETTERED.sub("", markdown).strip(), options


def read_question(source: str) -> Question:
    parts = QUESTION.fullmatch(COMMENT.sub("", source).strip())
    if not parts:
        raise ValueError('a question runs from "**Question N.**" to a folded "Answer"')
    stem, texts = split_options(parts["asked"])
    stray, reasons = split_options(parts["reasons"])
    if stray or list(reasons) != list(texts):
        raise ValueError("the answer must be one paragraph for each option")
    if not all(reason.startswith((RIGHT, WRONG)) for reason in reasons.values()):
        raise ValueError(f"each reason must begin {RIGHT!r} or {WRONG!r}")
    options = [Option(letter, texts[letter], reasons[letter]) for letter in texts]
    if len(options) < 3 or sum(option.is_right for option in options) != 1:
        raise ValueError("a question has three or more options, and one is right")
    return Question(int(parts["number"]), stem, options)


def questions(notebook: NotebookNode) -> list[Question]:
    return [read_question(c.source) for c in notebook.cells if "question" in tags(c)]
