"""Cut the book's fonts, which come from packages, down to the characters it uses."""

from html import unescape
from importlib.metadata import distribution
from pathlib import Path
from string import printable

from fontTools import subset
from sphinx.application import Sphinx


def installed(package: str, folder: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{folder}")))


SERIF = installed("font_source_serif_pro", "files")
SANS = installed("font_source_sans_pro", "files")
MATHS = installed("ziamath", "fonts")
FONTS = {
    "serif": SERIF / "SourceSerifPro-Regular.ttf",
    "serif-italic": SERIF / "SourceSerifPro-It.ttf",
    "serif-bold": SERIF / "SourceSerifPro-Semibold.ttf",
    "sans": SANS / "SourceSansPro-Regular.ttf",
    "sans-bold": SANS / "SourceSansPro-Semibold.ttf",
    "maths": MATHS / "STIXTwoMath-Regular.ttf",
}
# Browsers draw these though no page holds them: the root sign, and the italic Latin and
# Greek letters that stand in for variables.
IMPLIED = "√ℎ" + "".join(map(chr, [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]))
# The Open Font License wants its notice kept, and a changed font's name dropped.
COPYRIGHT_AND_LICENSE = [0, 13, 14]


def write_fonts(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    characters = set(printable + IMPLIED)
    for page in Path(app.outdir).rglob("*.html"):
        characters.update(unescape(page.read_text(encoding="utf-8")))
    folder = Path(app.outdir, "_static", "fonts")
    text, record = "".join(sorted(characters)), Path(app.doctreedir, "characters")
    wanted = f"{Path(__file__).stat().st_mtime_ns} {FONTS} {text}".encode()
    if folder.exists() and record.exists() and record.read_bytes() == wanted:
        return
    record.unlink(missing_ok=True)
    folder.mkdir(exist_ok=True)
    options = subset.Options(
        flavor="woff", hinting=False, name_IDs=COPYRIGHT_AND_LICENSE
    )
    for name, source in FONTS.items():
        font = subset.load_font(source, options)
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=text)
        subsetter.subset(font)
        subset.save_font(font, folder / f"{name}.woff", options)
    (folder / "LICENSE.txt").write_bytes((SERIF / "LICENSE.txt").read_bytes())
    record.write_bytes(wanted)


def setup(app: Sphinx) -> None:
    app.connect("build-finished", write_fonts)
