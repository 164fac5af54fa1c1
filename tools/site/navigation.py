"""The book's own theme, and the contents that it shows beside every page."""

from pathlib import Path
from typing import Any

from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

THEME = Path(__file__).with_name("theme")
SCRIPTS = "book", "figures", "terms", "answers", "search"


def drop_stock_options(app: Sphinx, config: Config) -> None:
    """Jupyter Book fills in the options of its own theme, whichever is in use."""
    options = config.html_theme_options
    config.html_theme_options = {
        name: options[name] for name in ("repository_url", "repository_branch")
    }


def contents(env: BuildEnvironment) -> list[tuple[str, list[tuple]]]:
    """Each part's caption, and the name, title and number of forms of its pages."""
    return [
        (
            part["caption"],
            [
                (name, env.titles[name].astext(), env.metadata[name].get("answers"))
                for _, name in part["entries"]
            ],
        )
        for part in env.tocs[env.config.root_doc].findall(addnodes.toctree)
    ]


def add_contents(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    context.update(page_links={}, parts=contents(app.env))


def setup(app: Sphinx) -> None:
    app.add_html_theme("fit-and-check", str(THEME))
    for name in SCRIPTS:
        app.add_js_file(f"{name}.js", loading_method="defer")
    app.connect("config-inited", drop_stock_options)
    app.connect("html-page-context", add_contents, priority=100)
