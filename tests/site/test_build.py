"""The build itself, on a tiny book."""

import os
import shutil
import subprocess
import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from fitbook.workbook.changes import METADATA
from tools.notebooks import ROOT
from tools.site import pdf, printing

HEADING = "Is R², Then, Enough?"
LINK = "01-tiny.ipynb#Is-R²,-Then,-Enough?"
CLAIMS = """def _half(n):
    return n / 2
fb.claim("a half is less", lambda: _half(1) < 1)
fb.claim("a double is more", lambda: 2 > 1)"""
SOLUTION = """<details><summary>Solution</summary>

It is right.

<!-- claims
fb.claim("it is right", lambda: 1 < 3)
-->

</details>"""


@pytest.fixture
def book(tmp_path):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    shutil.copytree(ROOT / "figures", tmp_path / "figures")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: chapters/welcome\nchapters:\n- file: chapters/01-tiny"
    )
    (tmp_path / "chapters").mkdir()
    cell = new_markdown_cell(f"# 1. Tiny\n\n## {HEADING}")
    links = new_markdown_cell(f"[Here]({LINK}), [home](welcome.md#Welcome)")
    key = new_code_cell("secret = 42", metadata={"tags": ["check", "hide-input"]})
    claims = new_code_cell(CLAIMS, metadata={"tags": ["claims", "hide-input"]})
    solution = new_markdown_cell(SOLUTION)
    notebook = new_notebook(
        cells=[cell, links, claims, key, solution], metadata=METADATA
    )
    nbformat.write(notebook, tmp_path / "chapters/01-tiny.ipynb")
    return tmp_path


def build(book, welcome="", repository="", builder="html"):
    page, config = book / "chapters/welcome.md", book / "_config.yml"
    if not page.exists():
        page.write_text(f"# Welcome\n\n{welcome}\n", encoding="utf-8")
        settings = config.read_text(encoding="utf-8").split("\n")
        url = next(i for i, line in enumerate(settings) if line.startswith("  url:"))
        settings[url] = f'  url: "{repository}"'
        config.write_text("\n".join(settings), encoding="utf-8")
    return subprocess.run(
        [Path(sys.executable).with_name("jupyter-book"), "build", book, "-W", "-q"]
        + ["--keep-going", f"--builder={builder}"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )


def html(book, name):
    return (book / f"_build/html/chapters/{name}.html").read_text(encoding="utf-8")


def test_jupyterlab_links_resolve_and_no_repository_is_assumed(book):
    assert build(book, f"[there]({LINK}) <!-- given: 0.5 -->").returncode == 0
    assert 'href="01-tiny.html#is-r2-then-enough"' in html(book, "welcome")
    assert "given" not in html(book, "welcome")
    assert "github.com" not in html(book, "01-tiny")
    assert not (book / "_build/colab").exists()


def test_claims_fold_on_the_site_and_the_answer_key_stays_off_it(book):
    assert build(book).returncode == 0
    page = BeautifulSoup(html(book, "01-tiny"), "html.parser")
    section, solution = (
        " ".join(f.text.split()) for f in page.select("details.claims")
    )
    assert section == (
        "2 claims checked “a half is less” def _half(n): return n / 2 _half(1) < 1"
        " “a double is more” 2 > 1"
    )
    assert solution == "1 claim checked “it is right” 1 < 3"
    assert "secret" not in page.text


def test_print_leaves_out_the_claims_and_the_answer_key(book):
    assert build(book, builder="latex").returncode == 0
    printed = (book / "_build/latex/fit-and-check.tex").read_text(encoding="utf-8")
    assert "Solution" in printed
    assert not [
        word for word in ["half", "1 < 3", "checked", "secret"] if word in printed
    ]


@pytest.mark.parametrize(
    ("builder", "page"),
    [("html", "chapters/primer-tiny.html"), ("latex", "fit-and-check.tex")],
)
def test_a_primer_has_its_title_and_numbered_figures(book, builder, page):
    png = BytesIO()
    Image.new("RGB", (8, 8)).save(png, "png")
    picture = new_output(
        "display_data", {"image/png": b64encode(png.getvalue()).decode()}
    )
    cells = [
        new_markdown_cell("# Tiny primer"),
        new_code_cell("draw()", outputs=[picture]),
        new_markdown_cell("> **Figure.** A square."),
    ]
    notebook = new_notebook(cells=cells, metadata=METADATA)
    nbformat.write(notebook, book / "chapters/primer-tiny.ipynb")
    with (book / "_toc.yml").open("a") as contents:
        contents.write("\n- file: chapters/primer-tiny")
    assert build(book, builder=builder).returncode == 0
    built = (book / "_build" / builder / page).read_text(encoding="utf-8")
    assert "Tiny primer" in built and "Figure P1.1" in built


def test_faults_fail_every_build_not_only_the_first(book):
    welcome = "[gone](01-tiny.ipynb#Gone) $\\nosuch$ $\\big(a\\big)^2$"
    welcome += "\n\n```{figure-card} 1.7\n```"
    for _ in range(2):
        result = build(book, welcome)
        assert result.returncode != 0
        for fault in ["'Gone'", "typeset \\nosuch", "misplaces", "no figure 1.7"]:
            assert fault in result.stderr


@pytest.fixture
def built(book):
    """The tiny book and a second chapter, built once. Welcome links to the first."""
    notebook = new_notebook(cells=[new_markdown_cell("# 2. Other")], metadata=METADATA)
    nbformat.write(notebook, book / "chapters/02-other.ipynb")
    with (book / "_toc.yml").open("a") as contents:
        contents.write("\n- file: chapters/02-other")
    edit(book, "02-other.ipynb", "# 2. Other", f"# 2. Other\\n\\n[There]({LINK})")
    assert build(book).returncode == 0
    return book


def edit(book, name, old, new):
    path = book / "chapters" / name
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_an_edit_redoes_its_own_page_and_files_only(built):
    other = built / "_build/html/chapters/02-other.html"
    written = other.stat().st_mtime_ns
    edit(built, "01-tiny.ipynb", "It is right.", "It is ǂright.")
    font = built / "_build/html/_static/fonts/serif.woff"
    cut = font.stat().st_mtime_ns
    assert build(built).returncode == 0
    assert other.stat().st_mtime_ns == written
    assert font.stat().st_mtime_ns > cut
    for name in ["chapters/01-tiny.html", "files/01-tiny.ipynb"]:
        assert "ǂright" in (built / "_build/html" / name).read_text(encoding="utf-8")
    assert (built / "_build/html/slides/02-other.html").exists()


def test_a_link_that_dies_in_an_untouched_page_fails_until_it_is_mended(built):
    edit(built, "01-tiny.ipynb", f"## {HEADING}", "## Renamed")
    edit(built, "01-tiny.ipynb", LINK, "01-tiny.ipynb#Renamed")
    for _ in range(2):
        result = build(built)
        assert result.returncode != 0 and "02-other" in result.stderr
    edit(built, "02-other.ipynb", LINK, "01-tiny.ipynb#Renamed")
    assert build(built).returncode == 0
    assert 'href="01-tiny.html#renamed"' in html(built, "02-other")


def test_a_new_title_reaches_every_page(built):
    edit(built, "01-tiny.ipynb", "# 1. Tiny", "# 1. Small")
    assert build(built).returncode == 0
    assert "1. Small" in html(built, "02-other")


def test_the_site_after_the_pdf_is_not_made_of_its_pages(built):
    before = html(built, "01-tiny")
    assert build(built, builder="latex").returncode == 0
    assert build(built).returncode == 0
    assert html(built, "01-tiny") == before


def test_the_repository_address_brings_three_links(book):
    assert build(book, repository="https://github.com/OWNER/NAME").returncode == 0
    for link in [
        "github.com/OWNER/NAME/blob/main/chapters/01-tiny.ipynb",
        "colab.research.google.com/github/OWNER/NAME/blob/colab/01-tiny.ipynb",
        "mybinder.org/v2/gh/OWNER/NAME/main?labpath=chapters/01-tiny.ipynb",
    ]:
        assert f'href="https://{link}"' in html(book, "01-tiny")
    assert "Colab" not in html(book, "welcome")
    copy = nbformat.read(book / "_build/colab/01-tiny.ipynb", 4)
    install, _, links, _, key, _ = copy.cells
    assert '"fitbook @ git+https://github.com/OWNER/NAME@main"' in install.source
    assert links.source == (
        "[Here](https://colab.research.google.com/github/OWNER/NAME/blob/colab/"
        "01-tiny.ipynb), "
        "[home](https://github.com/OWNER/NAME/blob/main/chapters/welcome.md#welcome)"
    )
    assert key.metadata.cellView == "form"


def test_a_wrong_repository_address_is_named(book):
    result = build(book, repository="OWNER/NAME")
    assert result.returncode != 0
    assert "repository.url in _config.yml" in result.stderr


def test_the_pdf_names_the_missing_packages(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="apt-get install texlive-xetex latexmk"):
        pdf.main()


def test_lost_text_is_a_fault_in_the_pdf():
    lost = ["Missing character: There is no ✓", "Overfull \\hbox (80.1pt too wide)"]
    assert pdf.faults("\n".join([*lost, "Overfull \\hbox (2.0pt too wide)"])) == lost


def test_a_printed_column_holds_its_longest_word_beside_a_long_one():
    short, long, empty = ["Points", "8"], ["many words " * 40], [""]
    widths = printing.column_widths([short, long, empty])
    assert widths[0] == len("Points") + printing.GUTTER
    assert sum(widths) == printing.LINE
