"""Index the site with Pagefind, one record for each section."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from tools.site.folds import Fold
from tools.site.terms import short_name

# A search must not give an answer away, nor lead to a mere list of names.
UNLISTED = {"Exercises", "Quick questions", "Sources", "References"}
IMPORT = re.compile(r"^(?:from \S+ )?import (?:\([^)]*\)|.*)", re.M)
RECORD = """<html lang="en"><head>
<meta data-pagefind-meta="link[content]" content="{link}">
<meta data-pagefind-meta="page[content]" content="{page}">
<meta data-pagefind-meta="title[content]" content="{title}">
</head><body>{passages}</body></html>"""
CODE_WEIGHT = 0.3


def records(app: Sphinx) -> Path:
    return Path(app.doctreedir, "search")


def searchable(text: str) -> str:
    """R² has one spelling in the index. search.js gives a query the same."""
    return escape(re.sub(r"\bR(?:²|\^2)", "R2", text))


def passages(node: nodes.Node) -> Iterator[str]:
    """What a reader sees of this node, without unfolding anything."""
    if isinstance(node, nodes.section | nodes.title | Fold | nodes.raw | nodes.Text):
        return
    assert isinstance(node, nodes.Element)
    if isinstance(node, nodes.literal_block):
        code = searchable(IMPORT.sub("", node.astext()))
        yield f'<p data-pagefind-weight="{CODE_WEIGHT}">{code}</p>'
    elif isinstance(node, nodes.entry) and node.next_node(nodes.reference):
        return  # a timetable of chapters would outrank the chapters
    elif isinstance(node, nodes.paragraph | nodes.caption):
        words = (t for t in node.findall(nodes.Text) if _is_wording(t.parent, t))
        yield f"<p>{searchable(''.join(words))}</p>"
    else:
        is_folded = "tag_hide-input" in node["classes"]
        for child in node.children[is_folded:]:
            yield from passages(child)


def _is_wording(parent: nodes.Node, text: str) -> bool:
    is_formula = isinstance(parent, nodes.math) and "\\" in text
    return not (is_formula or isinstance(parent, nodes.raw))


def _title(section: nodes.section) -> str:
    short = "letter" in section.parent["classes"] and short_name(section)
    return section[0].astext() + (f" ({short})" if short else "")


def write_records(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    folder = records(app) / docname
    folder.mkdir(parents=True, exist_ok=True)
    page = searchable(app.env.titles[docname].astext())
    for number, section in enumerate(doctree.findall(nodes.section)):
        titles = {part[0].astext() for part in (section, section.parent) if len(part)}
        text = "\n".join(each for child in section.children for each in passages(child))
        if text and not titles & UNLISTED:
            anchor = f"#{section['ids'][0]}" if number else ""
            record = RECORD.format(
                link=escape(app.builder.get_target_uri(docname) + anchor),
                page=page,
                title=searchable(_title(section)),
                passages=text,
            )
            (folder / f"{number}.html").write_text(record, encoding="utf-8")


def start(app: Sphinx) -> None:
    if app.builder.format == "html":
        app.builder.search = False  # type: ignore[attr-defined]


def forget_page(app: Sphinx, env: object, docname: str) -> None:
    shutil.rmtree(records(app) / docname, ignore_errors=True)


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    index = Path(app.outdir, "pagefind")
    shutil.rmtree(index, ignore_errors=True)
    options = ["--site", str(records(app)), "--output-path", str(index)]
    run = subprocess.run(
        [sys.executable, "-m", "pagefind", *options], capture_output=True, text=True
    )
    if run.returncode:
        raise ExtensionError(f"Pagefind could not index the site:\n{run.stderr}")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", start)
    app.connect("env-purge-doc", forget_page)
    app.connect("doctree-resolved", write_records, priority=100)
    app.connect("build-finished", write_index)
