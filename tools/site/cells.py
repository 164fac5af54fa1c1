"""Rewrite each page, in memory, from what JupyterLab shows to what MyST needs."""

import json
import re
from functools import partial

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

from fitbook.workbook.book import code_cells, tags
from fitbook.workbook.keys import stored_keys
from fitbook.workbook.solutions import COMMENT, SOLUTION_CLAIMS
from tools.notebooks import caption
from tools.site.answers import exercise_parts, question_form
from tools.site.claims import folded_claims
from tools.site.downloads import offers_to_myst
from tools.site.figures import cards_to_myst
from tools.site.sliders import first_setting, unpack_frames

FOLD = re.compile(
    r"<details>\s*<summary>(?P<title>.*?)</summary>(?P<body>.*?)</details>", re.DOTALL
)
ASIDE = re.compile(
    r'<div class="admonition ?(?P<kind>[^"]*)">\s*'
    r'<p class="title">(?P<title>.*?)</p>(?P<body>.*?)</div>',
    re.DOTALL,
)
IN_NOTEBOOK = re.compile(r'<p class="in-notebook">.*?</p>', re.DOTALL)
FOLDED = """

:::::{{fold}} {title}

{body}
:::::

"""
BOXED = """

::::{{admonition}} {title}
:class: aside {kind}

{body}
::::

"""


def rewrite(template: str, match: re.Match[str]) -> str:
    return template.format(
        title=" ".join(match["title"].split()),
        body=re.sub(r"\s*</?p>\s*", "\n\n", match["body"]).strip(),
        kind=match.groupdict().get("kind", ""),
    )


def rewrite_comment(printed: bool, comment: re.Match[str]) -> str:
    claims = SOLUTION_CLAIMS.match(comment[0])
    return folded_claims(claims[1]) if claims and not printed else ""


def to_myst(markdown: str, *, printed: bool) -> str:
    """Open up folds and asides: as plain HTML they would lose their maths and links on
    the site, and vanish from the PDF."""
    markdown = offers_to_myst(cards_to_myst(IN_NOTEBOOK.sub("", markdown)), printed)
    markdown = COMMENT.sub(partial(rewrite_comment, printed), markdown)
    markdown = FOLD.sub(partial(rewrite, BOXED if printed else FOLDED), markdown)
    return ASIDE.sub(partial(rewrite, BOXED), markdown)


def prepare_code(app: Sphinx, docname: str, cell: NotebookNode, printed: bool) -> None:
    marks = cell.metadata.setdefault("tags", [])
    options = cell.metadata.setdefault("mystnb", {})
    if "exercise" in marks:
        marks.append("remove-output")
    if printed and "hide-input" in marks:
        marks.append("remove-input")
    for output in cell.outputs:
        html = output.get("data", {}).get("text/html", "")
        if not html.startswith('<div class="fit-slider"'):
            continue
        if not printed:
            alt = options.get("image", {}).get("alt", "")
            output.data["text/html"] = unpack_frames(app, docname, html, alt)
        elif "figure" in options:
            options["figure"]["caption"] += f" (Shown at {first_setting(html)}.)"


def with_forms(notebook: NotebookNode, printed: bool) -> list[NotebookNode]:
    """The cells, with a place to answer in the page instead of each one to run."""
    cells: list[NotebookNode] = []
    keys = stored_keys(notebook)
    for cell in notebook.cells:
        if "question" in tags(cell) and not printed:
            cells.append(new_markdown_cell(question_form(cell.source)))
        elif "exercise" in tags(cell):
            prompt = cells[-1]
            parts = exercise_parts(prompt.source, cell, keys, printed)
            prompt.source, shows_code, reply = parts
            cells += [cell] * shows_code + [new_markdown_cell(reply)]
        else:
            cells.append(cell)
    return cells


def for_page(cells: list[NotebookNode], printed: bool) -> list[NotebookNode]:
    """Captions join their figures, claims fold up, and the answer key stays behind."""
    shown: list[NotebookNode] = []
    for cell in cells:
        if words := COMMENT.sub("", caption(cell)).strip():
            options = shown[-1].metadata.setdefault("mystnb", NotebookNode())
            options["figure"] = {"caption": words}
        elif "claims" in tags(cell):
            shown += [] if printed else [new_markdown_cell(folded_claims(cell.source))]
        elif cell.cell_type == "markdown":
            shown.append(new_markdown_cell(to_myst(cell.source, printed=printed)))
        elif "check" not in tags(cell) and cell.source:
            shown.append(cell)
    return shown


def prepare_page(app: Sphinx, docname: str, source: list[str]) -> None:
    printed = app.builder.format == "latex"
    if not str(app.env.doc2path(docname)).endswith(".ipynb"):
        source[0] = to_myst(source[0], printed=printed)
        return
    notebook = nbformat.reads(source[0], as_version=4)
    notebook.cells = for_page(with_forms(notebook, printed), printed)
    forms = sum(cell.source.count('<form class="answer') for cell in notebook.cells)
    app.env.metadata[docname]["answers"] = forms
    for cell in code_cells(notebook):
        prepare_code(app, docname, cell, printed)
    source[0] = json.dumps(notebook)


def setup(app: Sphinx) -> None:
    app.connect("source-read", prepare_page)
