import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.notebooks import chapter_paths, read
from tools.notebooks.running import with_values
from tools.refresh import refresh
from tools.retest import latest, seeds


def write(folder, *sources):
    path = folder / "01-tiny.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(s) for s in sources]), path)
    return path


def test_refresh_stores_outputs_and_then_rewrites_nothing(tmp_path):
    path = write(tmp_path, "print(6 * 7)")
    assert refresh(path) == (True, "01-tiny.ipynb: refreshed")
    assert read(path).cells[0].outputs[0].text == "42\n"
    written = path.stat().st_mtime_ns
    assert refresh(path) == (True, "01-tiny.ipynb: unchanged")
    assert path.stat().st_mtime_ns == written


def test_a_failed_run_leaves_the_notebook_alone(tmp_path):
    path = write(tmp_path, "print(1)", "assert False")
    before = path.read_bytes()
    worked, message = refresh(path)
    assert not worked and "cell [2]" in message
    assert path.read_bytes() == before


def test_every_broken_claim_fails_a_refresh(tmp_path):
    claims = "fb.claim('it is so', lambda: 1 > 2)", "fb.claim('and so', lambda: gone)"
    path = write(tmp_path, "import fitbook as fb", *claims)
    before = path.read_bytes()
    worked, message = refresh(path)
    assert not worked and '"it is so"' in message and '"and so"' in message
    assert path.read_bytes() == before


def test_other_seeds_and_libraries_fail_on_a_solutions_claim(tmp_path):
    claim = "fb.claim('it is small', lambda: answer < 1)"
    code = "answer = SEED\nfb.Exercise(SEED).check(answer)"
    text = f"```python\n{code}\n```\n\n<!-- claims\n{claim}\n-->"
    cells = [
        new_code_cell("import fitbook as fb\nSEED = 0"),
        new_markdown_cell(text, metadata={"tags": ["solution"]}),
    ]
    path = tmp_path / "01-tiny.ipynb"
    nbformat.write(new_notebook(cells=cells), path)
    (failed,) = seeds.failures([(path, 0), (path, 1)])
    assert "SEED = 1" in failed and '"it is small"' in failed
    nbformat.write(with_values(read(path), SEED=1), path)
    assert '"it is small"' in latest.try_chapter(path)[0]


def test_a_seed_that_raises_fails_and_runs_share_no_names(tmp_path):
    path = write(tmp_path, "SEED = 0\nassert 'ran' not in dir()\nran = 1 / SEED")
    (failed,) = seeds.failures([(path, seed) for seed in range(5)])
    assert "SEED = 0" in failed and "ZeroDivisionError" in failed


def test_an_edit_during_the_run_survives(tmp_path):
    path = write(tmp_path, "open('01-tiny.ipynb', 'w').write('edited')")
    assert not refresh(path)[0]
    assert path.read_text() == "edited"


def test_with_values_replaces_one_assignment():
    notebook = new_notebook(cells=[new_code_cell("SEED = (\n 0\n)\nrng = f(SEED)")])
    assert with_values(notebook, SEED=3).cells[0].source == "SEED = 3\nrng = f(SEED)"
    with pytest.raises(LookupError, match="PATH"):
        with_values(notebook, PATH="x")


def test_an_unknown_chapter_is_an_error():
    with pytest.raises(SystemExit, match="no chapter 99"):
        chapter_paths("99")
