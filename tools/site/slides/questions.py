"""A slide for each quick question, whose answer waits for a key press."""

from collections.abc import Iterator

from docutils import nodes

from tools.notebooks.questions import RIGHT
from tools.site.folds import Fold
from tools.site.slides.page import Page
from tools.site.slides.slide import Slide


def question_slides(page: Page, section: nodes.section) -> Iterator[Slide]:
    """Read the forms of answers.py: each runs from its tag to its folded answer."""
    asked: list[nodes.Node] | None = None
    for block in section.children:
        if isinstance(block, nodes.raw):
            asked = [] if '<form class="answer question"' in block.astext() else asked
        elif asked is not None and isinstance(block, Fold):
            yield _slide(page, asked, block.children[1:])
            asked = None
        elif asked is not None:
            asked.append(block)


def _slide(page: Page, asked: list[nodes.Node], reasons: list[nodes.Node]) -> Slide:
    (first, *stem), options = asked[: -len(reasons)], asked[-len(reasons) :]
    number, *words = _wording(first)
    items, answer = "", ""
    for option, reason in zip(options, reasons):
        why = page.html(_wording(reason)[1:]).strip()
        is_right = why.startswith(RIGHT)
        answer = why.removeprefix(RIGHT) if is_right else answer
        mark = ' class="right"' * is_right
        items += f"<li{mark}>{page.html(_wording(option)[1:])}</li>"
    body = (
        f'<p class="lead">{page.html(words)}</p>{page.html(stem)}'
        f'<ol class="options">{items}</ol><p class="fragment finding">{answer}</p>'
    )
    heading = number.astext().removesuffix(".")
    return Slide("quiz", body, heading, notes=page.html(reasons))


def _wording(paragraph: nodes.Node) -> list[nodes.Node]:
    """A paragraph from its bold number or letter on, without the form's controls."""
    parts = [each for each in paragraph.children if each.astext() != "</label>"]
    bold = next(i for i, each in enumerate(parts) if isinstance(each, nodes.strong))
    return parts[bold:]
