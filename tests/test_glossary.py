"""A term that a notebook sets in bold has a heading in the glossary."""

import re

import pytest

from tests.checks.links import markdown_parts
from tests.checks.markdown import PARSER, blocks
from tools.notebooks import ROOT, chapter_paths
from tools.site.terms import key

# A run-in heading or a caption's label, an answer's letter, and a path through a menu.
NO_TERM = re.compile(r".*[.:]|\(?[A-Za-z]\)?|.*▸.*")


def bold_terms(source):
    for block in PARSER.parse(source):
        parts = block.children or []
        opens = [i for i, part in enumerate(parts) if part.type == "strong_open"]
        closes = [i for i, part in enumerate(parts) if part.type == "strong_close"]
        for start, end in zip(opens, closes):
            words = "".join(
                " " if part.type == "softbreak" else part.content
                for part in parts[start:end]
            )
            if not NO_TERM.fullmatch(words):
                yield words


def missing_terms(source, glossary):
    entries = {key(text) for level, text in blocks(glossary) if level == 3}
    return [term for term in bold_terms(source) if key(term) not in entries]


def test_every_bold_term_has_an_entry():
    glossary = (ROOT / "chapters/glossary.md").read_text(encoding="utf-8")
    prose = {
        path.name: "\n\n".join(source for _, source in markdown_parts(path))
        for path in chapter_paths()
    }
    missing = [
        f"{name}: {term}"
        for name, source in prose.items()
        for term in missing_terms(source, glossary)
    ]
    assert not missing, "\n".join(["Add to the glossary, or use italics:", *missing])


@pytest.mark.parametrize(
    ("source", "missing"),
    [
        ("**Folds**, a **fold** and a **95% confidence\ninterval**", []),
        ("A **leaf** and a **fold**", ["leaf"]),
        ("| Kind |\n|---|\n| A **leaf** |", ["leaf"]),
        ("<details><summary>Why?</summary>\n\nA **leaf**\n\n</details>", ["leaf"]),
        ("> **Figure.** **Fix:** choose **b**, then **Run ▸ Run All Cells**", []),
        ("`a**b**c`\n\n```python\nx**two**y\n```\n\n<!-- claims\nx**two**y\n-->", []),
    ],
)
def test_only_a_term_without_a_heading_is_reported(source, missing):
    glossary = "### Confidence interval\n\n### Fold\n\nNot a **leaf**."
    assert missing_terms(source, glossary) == missing
