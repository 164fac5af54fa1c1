"""A reveal.js deck for each chapter, derived from its page as that is written."""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from jinja2 import Environment, FileSystemLoader
from sphinx.application import Sphinx

from tools.notebooks import chapter_number
from tools.site.fonts import installed
from tools.site.slides.deck import deck
from tools.site.slides.page import Page

FOLDER = "slides"
HERE = Path(__file__).parent
REVEAL = installed("sphinx_revealjs", "_static/revealjs")
REVEAL_FILES = "LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"
templates = Environment(loader=FileSystemLoader(HERE))


def has_deck(path: Path) -> bool:
    """Chapters and primers have one. A lab is for working through."""
    return path.suffix == ".ipynb" and chapter_number(path)[:1] not in ("", "L")


def copy_static(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    folder = Path(app.outdir, FOLDER)
    shutil.copytree(HERE / "static", folder / "static", dirs_exist_ok=True)
    (folder / "reveal").mkdir(exist_ok=True)
    for name in REVEAL_FILES:
        shutil.copy(REVEAL / name, folder / "reveal")


def write_deck(
    app: Sphinx,
    docname: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if not (doctree and has_deck(Path(app.env.doc2path(docname)))):
        return
    name = f"{FOLDER}/{Path(docname).name}.html"
    context["page_links"]["Slides"] = context["pathto"](name, 1)
    page = Page(app.builder, doctree, f"../{app.builder.get_target_uri(docname)}")
    slides = list(deck(page))
    html = templates.get_template("deck.html").render(
        context, slides=slides, chapter=page.address
    )
    Path(app.outdir, name).write_text(html, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", copy_static)
    # After Sphinx has worked out the addresses of the logo and the icon.
    app.connect("html-page-context", write_deck, priority=600)
