import shutil
import tarfile
import zipfile
from pathlib import Path

import nbformat
import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from fitbook.__main__ import main
from fitbook.workbook.book import read_book
from fitbook.workbook.start import START
from fitbook.workbook.writing import RECORD, write_workbook

ROOT = Path(__file__).parent.parent
FIRST, SECOND = "chapters/01-first.ipynb", "chapters/02-second.ipynb"
LINKED = ["LICENSE", "chapters/glossary.md"]


def write_chapter(path, title):
    drawing = new_code_cell(
        "draw()",
        execution_count=1,
        outputs=[new_output("stream", text="stored output")],
    )
    cells = [
        new_markdown_cell(title),
        drawing,
        new_markdown_cell("> **Figure.** R² falls."),
        new_code_cell("checks = 1", metadata={"tags": ["check"]}),
        new_code_cell("answer = ...", metadata={"tags": ["exercise"]}),
        new_markdown_cell("It is 42.", metadata={"tags": ["solution"]}),
    ]
    nbformat.write(new_notebook(cells=cells), path)


def sources(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells]


def run(folder, *options):
    main(["workbook", str(folder), *options])


@pytest.fixture(autouse=True)
def book(tmp_path, monkeypatch):
    root = tmp_path / "book"
    for name in [*LINKED, "chapters/Untitled.ipynb"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)
    write_chapter(root / FIRST, "# First")
    write_chapter(root / SECOND, "# Second")
    monkeypatch.setattr("fitbook.workbook.book.BOOK", root)
    return root


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my course" / "workbook"


def test_chapters_have_captions_and_checks_but_no_outputs_or_solutions(folder):
    run(folder)
    assert sources(folder / FIRST) == [
        "# First",
        "draw()",
        "> **Figure.** R² falls.",
        "checks = 1",
        "answer = ...",
    ]
    notebook = nbformat.read(folder / FIRST, as_version=4)
    nbformat.validate(notebook)
    assert notebook.cells[1].outputs == []
    assert notebook.cells[1].execution_count is None


def test_linked_files_keep_their_places(folder):
    assert write_workbook(folder) == {"new": [START, *sorted([FIRST, SECOND, *LINKED])]}
    for name in LINKED:
        assert (folder / name).read_text() == name


def test_a_primer_is_in_the_workbook_and_first_on_the_start_page(book, folder):
    primer = "chapters/primer-python.ipynb"
    write_chapter(book / primer, "# Primer")
    run(folder)
    assert sources(folder / primer)[1:] == sources(folder / FIRST)[1:]
    listed = f"- [Primer]({primer})\n- [First]({FIRST})\n- [Second]({SECOND})"
    assert listed in sources(folder / START)[0]


def test_a_lab_is_listed_apart_and_keeps_its_results_when_solved(book, folder):
    lab = "chapters/lab-1-first.ipynb"
    write_chapter(book / lab, "# Lab")
    notebook = nbformat.read(book / lab, 4)
    notebook.cells.insert(2, new_code_cell())
    nbformat.write(notebook, book / lab)
    run(folder)
    chapters, labs = sources(folder / START)[0].split("## Labs")
    assert SECOND in chapters and f"- [Lab]({lab})" in labs
    save_as_jupyterlab(folder / lab)
    run(folder, "--solutions")
    assert nbformat.read(folder / lab, 4).cells[1].outputs[0].text == "her run"


def test_a_second_run_says_that_nothing_changed(folder, capsys):
    run(folder)
    assert "New files: 5" in capsys.readouterr().out
    run(folder)
    assert "Already up to date: 5" in capsys.readouterr().out


def test_solutions_reach_only_untouched_chapters(folder, capsys):
    run(folder)
    (folder / FIRST).write_text("my work")
    for _ in range(2):
        run(folder, "--solutions")
        assert (folder / FIRST).read_text() == "my work"
        assert f"your changes: 1\n  {FIRST}\n" in capsys.readouterr().out
    assert sources(folder / SECOND)[-1] == "It is 42."


def test_a_new_edition_updates_untouched_files_and_restores_deleted_ones(book, folder):
    run(folder)
    write_chapter(book / FIRST, "# Revised")
    (folder / SECOND).unlink()
    outcomes = write_workbook(folder)
    assert outcomes == {"updated": [START, FIRST], "new": [SECOND], "current": LINKED}
    assert sources(folder / FIRST)[0] == "# Revised"


def test_files_that_the_command_did_not_write_are_kept(book):
    before = (book / FIRST).read_bytes()
    for solutions in [False, True, False]:
        assert write_workbook(book, solutions)["kept"] == [FIRST, SECOND]
    assert (book / FIRST).read_bytes() == before


def save_as_jupyterlab(path, change=lambda notebook: None):
    """Leave the traces of opening, unfolding, running and saving a notebook."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3 (x)"}
    notebook.metadata.language_info = {"name": "python", "version": "3.13.1"}
    for cell in notebook.cells:
        cell.metadata.pop("jupyter", None)
        cell.metadata.update(editable=True, slideshow={"slide_type": ""})
        if cell.cell_type == "code":
            cell.outputs = [new_output("stream", text="her run")]
    notebook.cells.append(new_code_cell())
    change(notebook)
    nbformat.write(notebook, path)


def test_the_start_page_lists_the_chapters(folder):
    run(folder)
    assert f"- [First]({FIRST})\n- [Second]({SECOND})" in sources(folder / START)[0]


def test_opening_and_running_a_chapter_is_no_change(folder):
    run(folder)
    save_as_jupyterlab(folder / FIRST)
    saved = (folder / FIRST).read_bytes()
    assert FIRST in write_workbook(folder)["current"]
    assert (folder / FIRST).read_bytes() == saved
    assert FIRST in write_workbook(folder, solutions=True)["updated"]
    assert sources(folder / FIRST)[-1] == "It is 42."
    assert nbformat.read(folder / FIRST, 4).cells[1].outputs[0].text == "her run"


@pytest.mark.parametrize(
    "change",
    [
        lambda notebook: notebook.cells[-2].update(source="answer = 42"),
        lambda notebook: notebook.cells.append(new_markdown_cell("A note.")),
        lambda notebook: notebook.cells.pop(0),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.cells[0].metadata.slideshow.update(
            slide_type="slide"
        ),
        lambda notebook: notebook.metadata.update(authors=["me"]),
    ],
)
def test_anything_that_she_did_on_purpose_is_kept(folder, change):
    run(folder)
    save_as_jupyterlab(folder / FIRST, change)
    saved = (folder / FIRST).read_bytes()
    assert write_workbook(folder, solutions=True)["kept"] == [FIRST]
    assert (folder / FIRST).read_bytes() == saved


@pytest.mark.parametrize("writes", range(4))
def test_a_write_cut_short_breaks_nothing(folder, monkeypatch, writes):
    allowed = iter(range(writes))

    def fill_the_disk(file):
        if next(allowed, None) is None:
            raise OSError("No space left on device")

    run(folder)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("os.fsync", fill_the_disk)
        write_workbook(folder, solutions=True)
    assert [sources(folder / name)[0] for name in (FIRST, SECOND)] == [
        "# First",
        "# Second",
    ]
    assert not list(folder.rglob("*.part"))
    assert set(write_workbook(folder)) <= {"updated", "current"}


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("length", [0, 5, 200])
def test_a_broken_notebook_is_set_aside_and_written_again(folder, length, newline):
    run(folder)
    whole = (folder / FIRST).read_bytes()
    broken = whole.replace(b"\n", newline)[:length]
    for number in [1, 2]:
        (folder / FIRST).write_bytes(broken)
        assert write_workbook(folder)["repaired"] == [FIRST]
        assert (folder / FIRST).read_bytes() == whole
        assert (folder / f"{FIRST}.{number}.damaged").read_bytes() == broken


def test_a_workbook_of_format_1_is_upgraded_and_her_work_still_runs(folder, capsys):
    shutil.copytree(ROOT / "tests/stored/workbook-1", folder)
    answer = "half.check(1 / 2)"
    save_as_jupyterlab(folder / FIRST)
    save_as_jupyterlab(folder / SECOND, lambda nb: nb.cells[-2].update(source=answer))
    outcomes = write_workbook(folder)
    assert (outcomes["updated"], outcomes["kept"]) == ([FIRST], [SECOND])
    cells = nbformat.read(folder / SECOND, 4).cells
    exec("\n".join(cell.source for cell in cells if cell.cell_type == "code"), {})
    assert capsys.readouterr().out == "✓ Correct.\n"


def test_a_link_is_not_written_through(folder, tmp_path):
    (folder / "chapters").mkdir(parents=True)
    (folder / FIRST).symlink_to(tmp_path / "elsewhere")
    assert write_workbook(folder)["kept"] == [FIRST]
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda book, folder: shutil.rmtree(book), "no chapters in"),
        (lambda book, folder: (folder.rmdir(), folder.touch()), "not a folder"),
        (lambda book, folder: (folder / RECORD).touch(), "is damaged"),
    ],
)
def test_errors_name_their_cause(spoil, message, book, folder, capsys):
    folder.mkdir(parents=True)
    spoil(book, folder)
    with pytest.raises(SystemExit, match="1"):
        run(folder)
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("through_sdist", [False, True])
def test_a_wheel_carries_the_book_without_outputs(through_sdist, book, tmp_path):
    project = ["pyproject.toml", "README.md", "LICENSE", "LICENSE-TEXT"]
    code = [
        "fitbook/workbook/book.py",
        "tools/packing/chapters.py",
        "tools/lab/overrides.json",
    ]
    for name in [*project, *code]:
        (book / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, book / name)
    source = book
    if through_sdist:
        (sdist,) = SdistBuilder(str(book)).build(directory=str(tmp_path))
        with tarfile.open(sdist) as archive:
            for member in archive:
                path = tmp_path / "unpacked" / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(archive.extractfile(member).read())
        (source,) = (tmp_path / "unpacked").iterdir()

    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path))
    with zipfile.ZipFile(wheel) as archive:
        packed = {
            name.removeprefix("fitbook/book/"): archive.read(name)
            for name in archive.namelist()
            if name.startswith("fitbook/book/")
        }
        assert any("lab/settings/overrides.d" in name for name in archive.namelist())
    assert packed == read_book(book)
    assert b"It is 42." in packed[FIRST]
    assert b"stored output" not in packed[FIRST]
