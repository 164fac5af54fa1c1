"""Break a tiny book in every way that `make test` promises to notice."""

import subprocess
import sys
from copy import deepcopy
from xml.etree import ElementTree

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from fitbook.workbook.book import printed
from tests.checks.links import HELP_PAGES
from tools.notebooks import ROOT
from tools.notebooks.keys import PRINT_KEYS, store_keys
from tools.notebooks.running import run

SETUP = """import warnings
import matplotlib.pyplot as plt
import fitbook as fb
fb.use_style()
def dots(height):
    plt.figure(figsize=(3, 2))
    plt.scatter([0, 1, 2], [0, height, 9])
    plt.xlabel("three points")"""
OTHER_MACHINE = """plt.rcParams["text.hinting"] = "force_autohint"
plt.rcParams["text.antialiased"] = False
plt.rcParams["path.snap"] = False
fb.use_style()
"""
HELP = "[Glossary](glossary.md), [index](something-looks-wrong.md)"
KEY = """# The answer key.
@fb.answer_key(1)
def _key():
    return fb.Exercise(0.5, decimals=1)"""
SOLUTION = """<details>

```python
answer = 1 / 2
print(0.5)
fb.check(1, answer)
```

0.5 is less than one.

<!-- claims
fb.claim("is less than one", lambda: answer < 1)
-->

</details>"""
RECIPE = "import math\nprint(math.floor(2.5))"
FOLDED = "hide-input"


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def claims(words, test):
    source = f"# Checks of this section's claims\nfb.claim({words!r}, lambda: {test})"
    return code(source, "claims", FOLDED)


def figure(name, source, *tags):
    cell = code(source, *tags)
    cell.metadata.mystnb = {"image": {"alt": "Three dots."}}
    return {name: cell, f"{name} caption": new_markdown_cell("> **Figure.** Dots.")}


def exercise(name):
    return {
        f"{name} prompt": new_markdown_cell(
            f"### Exercise 1: {name}\n\nGive one decimal."
        ),
        name: code("fb.check(1, ...)", "exercise"),
        f"{name} solution": new_markdown_cell(
            SOLUTION, metadata={"tags": ["solution"]}
        ),
    }


CELLS = {
    "title": new_markdown_cell(f"# Tiny\n\nIt scores 0.46. {HELP}"),
    "setup": code(SETUP),
    "prose": new_markdown_cell("## Scores\n\nIt scores 46%."),
    "count": new_markdown_cell("It wins 48 of 51, so rows are many."),
    "print": code("print(0.456, 48, 51)"),
    "quiet": code("rows = 3"),
    "assert": code("assert rows == len('abc'), 'differs'"),
    "claim": claims("rows are many", "rows > 2"),
    "sentence": new_markdown_cell("## Words\n\nThe count is *higher* than two."),
    "quote": claims("the count is higher", "rows > 2"),
    "figures": new_markdown_cell("## Figures"),
    **figure("figure", "dots(4)"),
    **figure("slider", "fb.slider(dots, [2, 4], 'height')", "slider"),
    **figure("uncaptioned", "dots(1)"),
    **figure("alt", "dots(2)"),
    "unrun": code("rows += 1"),
    "order": code("rows += 2"),
    "skip": code("rows += 3"),
    "elsewhere": new_markdown_cell("## Later\n\nA level of 5%. <!-- given: 5% -->"),
    "link": new_markdown_cell("[Scores](01-sound.ipynb#Scores)"),
    "anchor": new_markdown_cell("[Later](#Later)"),
    "myst": new_markdown_cell("Plain text."),
    "dollars": new_markdown_cell(r"A <span>\$</span> sign."),
    "folded": code("secret = 1", FOLDED),
    "open": code("shown = 1"),
    "recipe": code(RECIPE, "recipe"),
    "leaning recipe": code(RECIPE, "recipe"),
    "exercises": new_markdown_cell("## Exercises"),
    "key": code(KEY, "check", FOLDED),
    **exercise("wrong"),
    **exercise("answered"),
    **exercise("claiming"),
    **figure("rendering", "dots(3)"),
}
PLACE = {name: place for place, name in enumerate(CELLS, start=1)}
EDITS = {
    "title": (HELP, ""),
    "prose": ("46%", "47%"),
    "count": ("48", "49"),
    "print": ("0.456", "0.457"),
    "quiet": ("3", "3; warnings.warn('stale API')"),
    "assert": ("== len('abc')", "> 3"),
    "claim": ("> 2", "> 3"),
    "sentence": ("higher", "lower"),
    "figure": ("4", "5"),
    "figure caption": ("Dots.", "Nearly 0.8 of them."),
    "slider": ("dots", "lambda h: dots(h * h / 2)"),
    "uncaptioned caption": ("> **Figure.** ", ""),
    "elsewhere": ("A level of 5%", "It scores 0.46"),
    "figures": ("Figures", "Scores"),
    "link": ("01-sound", "03-gone"),
    "anchor": ("#Later", "#Sooner"),
    "myst": ("Plain", "{ref}`scores`"),
    "dollars": (r"<span>\$</span>", r"\$"),
    "open": ("1", "secret"),
    "recipe": ("import math", "import fitbook as fb, math; fb.use_style()"),
    "leaning recipe": ("import math", ""),
    "key": ("The answer key.", "The answer key.\nhalf = 0.5"),
    "wrong prompt": ("one decimal", "two decimals"),
    "wrong solution": ("1 / 2", "1 / 3"),
    "answered": ("...", "0.5"),
    "answered solution": ("0.5 is", "0.6 is"),
    "claiming solution": ("< 1", "> 1"),
    "rendering": ("dots", OTHER_MACHINE + "dots"),
}


def sabotage(notebook):
    cell = dict(zip(CELLS, notebook.cells))
    for name, (old, new) in EDITS.items():
        cell[name].source = cell[name].source.replace(old, new)
    cell["uncaptioned"].metadata.mystnb = {"image": {"alt": "About 0.9 of them."}}
    cell["alt"].metadata.mystnb = {}
    cell["print"].metadata.slide = "The score is superb."
    cell["key"].metadata.answers = cell["key"].metadata.answers.replace("0.5", "0.7")
    cell["unrun"].execution_count = None
    cell["order"].execution_count = 99
    cell["skip"].metadata.tags = ["nbval-ignore-output"]
    cell["answered"].outputs[0].text = "✓ Correct.\n"


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """What the real test run says about a sound chapter and a sabotaged copy."""
    book = tmp_path_factory.mktemp("book")
    (book / "chapters").mkdir()
    for page in HELP_PAGES:
        (book / "chapters" / page).touch()
    (book / "_toc.yml").write_text("format: jb-book\nroot: chapters/01-sound\n")
    sound = run(new_notebook(cells=[*CELLS.values(), code(PRINT_KEYS)]), book)
    store_keys(sound, printed(sound.cells.pop()))
    broken = deepcopy(sound)
    sabotage(broken)
    nbformat.write(sound, book / "chapters/01-sound.ipynb")
    nbformat.write(broken, book / "chapters/02-broken.ipynb")
    report = book / "report.xml"
    options = ["-p", "tests.nbval_plugin", "--nbval", "--nbval-current-env"]
    places = [f"--rootdir={book}", f"--junitxml={report}", book / "chapters"]
    subprocess.run([sys.executable, "-m", "pytest", *options, *places], cwd=ROOT)
    return {
        (case.get("classname").split(".")[1], case.get("name")): "".join(
            case.itertext()
        )
        for case in ElementTree.parse(report).iter("testcase")
    }


def test_a_sound_chapter_passes(failures):
    results = [said for (chapter, _), said in failures.items() if chapter == "01-sound"]
    assert len(results) > 10
    assert not any(results)


def test_other_font_rendering_passes(failures):
    assert not failures["02-broken", f"cell {PLACE['rendering']}"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("print", "0.457"),
        ("quiet", "stale API"),
        ("assert", "AssertionError"),
        ("claim", 'no longer holds: "rows are many"'),
        ("figure", "picture 1 of 1 differs"),
        ("slider", "picture 3 of 3 differs"),
        ("wrong solution", "does not pass its check"),
        ("answered solution", "0.6 is in no output"),
        ("claiming solution", 'no longer holds: "is less than one"'),
    ],
)
def test_a_run_names_the_broken_cell(failures, cell, message):
    assert message in failures["02-broken", f"cell {PLACE[cell]}"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("prose", "47% is in no output"),
        ("elsewhere", '0.46 is in no output of section "Later"'),
        ("count", "49 is in no output"),
        ("quote", '"the count is higher" is not in the text of section "Words"'),
        ("assert", "guards the prose"),
        ("uncaptioned", "has no caption"),
        ("uncaptioned", "0.9 is in no output"),
        ("dollars", "write a dollar sign as"),
        ("open", "uses `secret`, which a folded cell set"),
        ("recipe", "one `fb.load_…` only"),
        ("key", "a name could clash"),
        ("wrong", "asks for decimals=2"),
        ("alt", "has no alt text"),
        ("figure caption", "0.8 is in no output"),
        ("print", "its slide's point is not in"),
        ("unrun", "was not run"),
        ("order", "was not run in order"),
        ("skip", "escape nbval"),
        ("link", "dead link"),
        ("anchor", "no heading has that name"),
        ("myst", "raw MyST"),
        ("answered", "Not answered yet"),
    ],
)
def test_the_text_check_names_the_broken_cell(failures, cell, message):
    lines = failures["02-broken", "text"].splitlines()
    start = f"02-broken.ipynb: cell {PLACE[cell]} "
    assert any(line.startswith(start) and message in line for line in lines)


def test_stale_answers_fail(failures):
    assert "run make refresh" in failures["02-broken", "answers"]


def test_a_recipe_that_leans_on_its_chapter_fails_alone(failures):
    name = f"cell {PLACE['leaning recipe']}"
    assert not failures["02-broken", name]
    assert "name 'math' is not defined" in failures["02-broken", f"{name} alone"]


def test_a_chapter_must_link_to_the_glossary(failures):
    assert "no opening link to glossary.md" in failures["02-broken", "text"]


def test_headings_must_differ(failures):
    assert 'has two headings "Scores"' in failures["02-broken", "text"]


def test_a_notebook_must_be_in_the_contents(failures):
    assert "02-broken.ipynb: is missing from _toc.yml" in failures["02-broken", "text"]
