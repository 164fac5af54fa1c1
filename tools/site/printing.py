"""Shape the LaTeX book: a welcome chapter, then parts, in the site's own fonts."""

import shutil
from pathlib import Path

import matplotlib
from docutils import nodes
from fontTools.ttLib import TTFont
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.texescape import escape

from tools.site.fonts import FONTS

LINE, GUTTER = 88, 3  # characters: across the page, and between two columns
DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf")
PRINT_FONTS = FONTS | {
    "mono": DEJAVU / "DejaVuSansMono.ttf",
    "symbols": DEJAVU / "DejaVuSans.ttf",
}


def heading(level: str, title: str) -> nodes.raw:
    return nodes.raw("", rf"\{level}{{{escape(title, 'xelatex')}}}", format="latex")


def arrange_parts(app: Sphinx, doctree: nodes.document) -> None:
    """Left alone, Sphinx would make each section of the welcome page a chapter, and
    put the whole book inside the last one."""
    if app.builder.format != "latex" or app.env.docname != app.config.root_doc:
        return
    welcome, *sections = doctree.findall(nodes.section)
    for section in reversed(sections):
        title, *content = section.children
        section.replace_self([nodes.rubric("", "", *title.children), *content])
    welcome.insert(1, heading("chapter", "Welcome"))
    for part in list(doctree.findall(addnodes.toctree)):
        if part["caption"]:
            part.parent.insert(0, heading("part", part["caption"]))
            part["caption"] = None  # or Sphinx would title the contents with it


def column_widths(columns: list[list[str]]) -> list[int]:
    """Each column gets its longest word, and a share of the rest of the line."""
    least = [max(len(w) for w in ["", *" ".join(c).split()]) + GUTTER for c in columns]
    wanted = [max(map(len, c)) + GUTTER - low for c, low in zip(columns, least)]
    share = max(LINE - sum(least), 0) / max(sum(wanted), 1)
    return [low + round(share * more) for low, more in zip(least, wanted)]


def size_tables(app: Sphinx, doctree: nodes.document) -> None:
    """Left alone, LaTeX makes a column too narrow for its words, and does not wrap
    the text of a table that may cross pages."""
    if app.builder.format != "latex":
        return
    for table in doctree.findall(nodes.table):
        rows = table.findall(nodes.row)
        columns = [[cell.astext() for cell in cells] for cells in zip(*rows)]
        if sum(max(map(len, column)) + GUTTER for column in columns) > LINE:
            table["classes"] = ["colwidths-given"]
            for spec, width in zip(
                table.findall(nodes.colspec), column_widths(columns)
            ):
                spec["colwidth"] = width


def write_latex_inputs(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "latex":
        return
    folder = Path(app.outdir)
    shutil.copy(Path(__file__).with_name("print.tex"), folder)
    for name, source in PRINT_FONTS.items():
        shutil.copy(source, folder / f"{name}.ttf")
    # XeLaTeX has no font fallback, so name each character that the text fonts may lack.
    book = (folder / app.config.latex_documents[0][1]).read_text(encoding="utf-8")
    covered = TTFont(FONTS["serif-italic"]).getBestCmap()
    rare = sorted(c for c in set(book) if not c.isascii() and ord(c) not in covered)
    (folder / "symbols.tex").write_text(
        "".join(rf"\newunicodechar{{{c}}}{{\rare{{{c}}}}}" for c in rare),
        encoding="utf-8",
    )


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", arrange_parts, priority=900)
    app.connect("doctree-read", size_tables)
    app.connect("build-finished", write_latex_inputs)
