"""Build the printable book: `make pdf`."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

# What each Debian package provides, by one program or file that the book needs.
PROGRAMS = {"xelatex": "texlive-xetex", "latexmk": "latexmk"}
STYLES = {
    "unicode-math.sty": "texlive-latex-recommended",
    "newunicodechar.sty": "texlive-latex-extra",
    "pzdr.tfm": "texlive-fonts-recommended",
}
LATEX = Path("_build", "latex")


def has_style(name: str) -> bool:
    if not shutil.which("kpsewhich"):
        return False
    return subprocess.run(["kpsewhich", name], capture_output=True).returncode == 0


def missing_packages() -> list[str]:
    return [
        *(package for name, package in PROGRAMS.items() if not shutil.which(name)),
        *(package for name, package in STYLES.items() if not has_style(name)),
    ]


def faults(log: str) -> list[str]:
    """Errors, and what LaTeX lets pass though it loses text: a character that no font
    has, and a line that runs past the one-inch margin."""
    overfull = re.findall(r"^(Overfull \\hbox \(([\d.]+)pt too wide.*)", log, re.M)
    return [
        *dict.fromkeys(re.findall(r"^(?:! |l\.\d+ |Missing character).*", log, re.M)),
        *(line for line, points in overfull if float(points) > 60),
    ]


def main() -> None:
    if missing := missing_packages():
        sys.exit(
            "The PDF needs more of TeX Live. On Debian or Ubuntu:\n"
            f"    sudo apt-get install {' '.join(missing)}"
        )
    shutil.rmtree(LATEX, ignore_errors=True)
    program = str(Path(sys.executable).with_name("jupyter-book"))
    build = [program, "build", ".", "--quiet"]
    if subprocess.run([*build, "--builder=latex", "-W", "--keep-going"]).returncode:
        sys.exit(1)
    book = LATEX / "fit-and-check.tex"
    latexmk = subprocess.run(
        ["latexmk", "-norc", "-xelatex", "-interaction=nonstopmode", book.name],
        cwd=LATEX,
        capture_output=True,
    )
    log = book.with_suffix(".log")
    found = faults(log.read_text(encoding="utf-8", errors="replace"))
    if found or latexmk.returncode:
        sys.exit("\n".join([*found, f"The PDF has faults. See {log} and {book}."]))
    print(f"The book is in {book.with_suffix('.pdf')}")


if __name__ == "__main__":
    main()
