"""Decide which pages a build must redo, besides those whose files changed.

Sphinx reports a fault only on a page that it redoes, and does not know what one page
takes from another. So a record lists the pages that were last written by a build with
no warning, each with a digest of what it took. Every other page is redone.
"""

import json
import shutil
from collections import ChainMap
from hashlib import sha256
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools.notebooks import ROOT
from tools.site.figures import Card
from tools.site.navigation import contents
from tools.site.terms import GLOSSARY

MAKERS = ["tools/site/**/*.*", "tools/notebooks/*.py", "fitbook/*.py", "requirements/*"]


def digest(value: object) -> str:
    return sha256(json.dumps(value, default=sorted).encode()).hexdigest()


def record_path(app: Sphinx) -> Path:
    """Its name changes with anything that may change every page."""
    files = (path for pattern in MAKERS for path in ROOT.glob(pattern))
    edits = {f"{f} {f.stat().st_mtime_ns}" for f in files if f.suffix != ".pyc"}
    name = digest([app.builder.name, app.env.found_docs, edits])
    return Path(app.doctreedir, "sound", name)


def read_record(app: Sphinx) -> dict[str, str]:
    path = record_path(app)
    return json.loads(path.read_bytes()) if path.exists() else {}


def write_record(app: Sphinx, pages: dict[str, str]) -> None:
    path = record_path(app)
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(pages), encoding="utf-8")


def note_needs(app: Sphinx, doctree: nodes.document) -> None:
    links = doctree.findall(addnodes.pending_xref)
    app.env.metadata[app.env.docname].update(
        links=[(link["reftarget"], link.get("reftargetid")) for link in links],
        cards=[card["number"] for card in doctree.findall(Card)],
    )


def taken(env: BuildEnvironment) -> dict[str, str]:
    """For each page, a digest of all that it shows of other pages."""

    def known(page: str, kind: str) -> dict:
        return env.metadata.get(page, {}).get(kind, {})

    shared = contents(env), known(GLOSSARY, "anchors"), known(GLOSSARY, "everyday")
    figures = ChainMap(*(known(page, "figures") for page in env.found_docs))

    def by(page: str) -> list:
        headings = [
            known(target, "myst_slugs").get(anchor, [None])[1:]  # but for its line
            for target, anchor in known(page, "links")
        ]
        cards = [str(figures.get(number)) for number in known(page, "cards")]
        return [shared, headings, cards]

    return {page: digest(by(page)) for page in env.found_docs}


def to_read(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> set[str]:
    return env.found_docs - read_record(app).keys()


def doubt_those_read(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    write_record(app, {p: d for p, d in read_record(app).items() if p not in pages})


def to_write(app: Sphinx, env: BuildEnvironment) -> set[str]:
    sound = dict(read_record(app).items() & taken(env).items())
    write_record(app, sound)
    return env.found_docs - sound.keys()


def trust_all(app: Sphinx, error: Exception | None) -> None:
    if not (error or app._warncount):
        write_record(app, taken(app.env))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", note_needs)
    app.connect("env-get-outdated", to_read)
    app.connect("env-before-read-docs", doubt_those_read)
    app.connect("env-updated", to_write)
    app.connect("build-finished", trust_all, priority=999)
