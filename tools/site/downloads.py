"""What the site offers to download: notebooks, quizzes, the wheel and pins."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from tools.notebooks import ROOT, chapter_number, chapter_paths, read
from tools.site.quizzes import quiz

PAGE = "chapters/run-it-yourself"
FOLDER = "files"
WHOLE_QUIZ = "fit-and-check.gift"
# On the site, each file that such a paragraph names becomes a link.
OFFER = re.compile(r'<p class="downloads">(.*?)</p>', re.S)
FILE = re.compile(r"<code>([\w.-]+)</code>")
# A table of the teachers' page. On the site, each chapter in it gets its deck and quiz.
PLAN = re.compile(r'<div class="plan">(.*?)</div>', re.S)
CHAPTER = re.compile(r"\[[^\]]*\]\(((?:\d\d|primer)-[\w-]+)\.ipynb\)")
MATERIALS = (
    rf'\g<0> <small class="materials"><a href="../slides/\1.html">slides</a> · '
    rf'<a href="../{FOLDER}/\1.gift" download>quiz</a></small>'
)
NEEDS = """\
> **What this notebook needs.** Python 3.11 or later, and the book's own package, \
`fitbook`, which holds its data and checks your answers. The page "Run it yourself", \
on the site that this file came from, has the package and the commands. It is not on \
PyPI, so do not install it by name. Links to other chapters work in the workbook that \
those commands write."""


def offers_to_myst(markdown: str, printed: bool) -> str:
    link = r"`\1`" if printed else rf'<a href="../{FOLDER}/\1" download>\1</a>'
    markdown = OFFER.sub(lambda offer: FILE.sub(link, offer[1]), markdown)
    if printed:
        return PLAN.sub(lambda plan: plan[1].replace("<br>", "; "), markdown)
    return PLAN.sub(lambda plan: CHAPTER.sub(MATERIALS, plan[1]), markdown)


def files(app: Sphinx) -> Path:
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_chapter_files(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if context.get("page_source_suffix") != ".ipynb":
        return
    path = Path(app.env.doc2path(page))
    context["page_links"]["Notebook"] = context["pathto"](f"{FOLDER}/{path.name}", 1)
    notebook = read(path)
    gift = files(app) / f"{path.stem}.gift"
    gift.unlink(missing_ok=True)
    if text := quiz(notebook, chapter_number(path)):
        gift.write_text(text, encoding="utf-8")
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(NEEDS, id="needs"))
    nbformat.write(notebook, files(app) / path.name)


def start_wheel(app: Sphinx) -> None:
    """Any change to a chapter changes the wheel, so it is built on the other core."""
    if app.builder.format != "html" or not Path(app.srcdir, f"{PAGE}.md").exists():
        return
    shutil.copy(ROOT / "requirements.txt", files(app))
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d"]
    building = subprocess.Popen(
        [*build, files(app)], cwd=ROOT, stdout=PIPE, stderr=STDOUT, text=True
    )

    def wait(app: Sphinx, error: Exception | None) -> None:
        said, _ = building.communicate()
        if building.returncode:
            raise ExtensionError(f"The wheel could not be built:\n{said}")

    app.connect("build-finished", wait, priority=950)


def join_quizzes(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    chapters = chapter_paths(root=Path(app.srcdir))
    gifts = (files(app) / f"{path.stem}.gift" for path in chapters)
    texts = [gift.read_text(encoding="utf-8") for gift in gifts if gift.exists()]
    (files(app) / WHOLE_QUIZ).write_text("\n".join(texts), encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", start_wheel)
    app.connect("html-page-context", write_chapter_files, priority=200)
    app.connect("build-finished", join_quizzes)
