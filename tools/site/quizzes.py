"""The quick questions in GIFT, the text format that Moodle imports."""

import re
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from fitbook.workbook.book import title
from tools.notebooks.questions import Question, questions

MARKDOWN = MarkdownIt("commonmark").use(dollarmath_plugin)
# Moodle typesets what stands between these marks.
MARKDOWN.add_render_rule(
    "math_inline", lambda _, tokens, at, *rest: rf"\({escape(tokens[at].content)}\)"
)


def literal(text: str) -> str:
    """GIFT gives these characters a meaning, and ends a question at a blank line."""
    # Not every reader of the format lets a backslash protect a brace.
    text = text.strip().replace("{", "&#123;").replace("}", "&#125;")
    return re.sub(r"[\\~=#:]", r"\\\g<0>", text).replace("\n", r"\n")


def as_gift(question: Question, name: str) -> str:
    options = "".join(
        f"\t{'=' if option.is_right else '~'}"
        f"{literal(MARKDOWN.renderInline(option.text))}"
        f"#{literal(MARKDOWN.renderInline(option.reason))}\n"
        for option in question.options
    )
    stem = literal(MARKDOWN.render(question.stem))
    return f"::{literal(name)}::[html]{stem}{{\n{options}}}\n"


def quiz(notebook: NotebookNode, number: str) -> str:
    """One chapter's questions, in a category of their own. Empty if it has none."""
    asked = [
        as_gift(question, f"Question {number}.{question.number}")
        for question in questions(notebook)
    ]
    category = f"$CATEGORY: Fit and Check/{title(notebook).replace('/', '//')}\n"
    return "\n".join([category, *asked]) if asked else ""
