"""What a release offered its users is still there."""

import re
import tomllib

import pytest

import fitbook
from tools.notebooks import ROOT

RELEASES = sorted((ROOT / "tests/stored").glob("release-*.toml"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def offered(request):
    lists = tomllib.loads(request.param.read_text(encoding="utf-8"))
    return {kind: set(words.split()) for kind, words in lists.items()}


def test_its_make_targets_remain(offered):
    makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
    assert offered["targets"] <= set(re.findall(r"^([a-z-]+):", makefile, re.M))


def test_its_pages_keep_their_addresses(offered):
    contents = (ROOT / "_toc.yml").read_text(encoding="utf-8")
    assert offered["pages"] <= set(re.findall(r"chapters/([\w-]+)", contents))


def test_its_names_still_import(offered):
    assert not [name for name in offered["names"] if not hasattr(fitbook, name)]
