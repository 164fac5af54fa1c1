"""The Sphinx extension that turns the notebooks into the site and the printed book."""

from importlib import import_module

from sphinx.application import Sphinx

PARTS = """boxes cells downloads entries figures folds fonts launch mathml navigation
pictures printing rebuilding search slides terms"""


def setup(app: Sphinx) -> dict[str, bool]:
    for name in PARTS.split():
        import_module(f"{__name__}.{name}").setup(app)
    return {"parallel_read_safe": True}
