"""The quiz files, as a parser that we did not write reads them."""

import re
from io import StringIO

from pygiftparser.parser import parseFile

from tools.notebooks import chapter_paths, read
from tools.notebooks.questions import Option, Question, questions
from tools.site.quizzes import MARKDOWN, as_gift, quiz


def unescaped(text):
    text = re.sub(r"\\(.)", lambda found: found[1].replace("n", "\n"), text).strip()
    return text.replace("&#123;", "{").replace("&#125;", "}")


def parsed(gift):
    """Each question's stem, and the text, marks and feedback of each option."""
    return [
        (
            unescaped(question.text),
            [
                (unescaped(each.answer), each.fraction, unescaped(each.feedback))
                for each in question.answers.answers
            ],
        )
        for question in parseFile(StringIO(gift))
    ]


def test_every_question_arrives_whole():
    notebooks = [read(path) for path in chapter_paths()]
    asked = [each for notebook in notebooks for each in questions(notebook)]
    html = MARKDOWN.renderInline
    assert len(asked) >= 150
    assert parsed("\n".join(quiz(notebook, "1") for notebook in notebooks)) == [
        (
            MARKDOWN.render(question.stem).strip(),
            [
                (html(o.text), 100 * o.is_right, html(o.reason))
                for o in question.options
            ],
        )
        for question in asked
    ]


def test_the_formats_own_characters_stay_text():
    options = [
        Option("a", "`cv=5` -> `{1: 2}`", r"Right. It is $\bar{x} < 1$."),
        Option("b", "~5 # of them", "No. A ratio: 1."),
    ]
    assert parsed(as_gift(Question(1, "Is it {a}?\n\nOr =b?", options), "Q: 1")) == [
        (
            "<p>Is it {a}?</p>\n<p>Or =b?</p>",
            [
                (
                    "<code>cv=5</code> -&gt; <code>{1: 2}</code>",
                    100,
                    r"Right. It is \(\bar{x} &lt; 1\).",
                ),
                ("~5 # of them", 0, "No. A ratio: 1."),
            ],
        )
    ]
