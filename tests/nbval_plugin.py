"""The book's test: nbval, extended to pictures, claims, recipes and prose."""

import os
from collections import defaultdict
from functools import partial

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from fitbook.claims import BROKEN
from fitbook.workbook.book import tags
from fitbook.workbook.keys import read_keys, stored_keys
from tests.checks import text_faults
from tests.checks.labs import quoted_output_faults
from tests.checks.numbers import number_faults
from tests.checks.pictures import picture_faults, take_pictures
from tests.checks.recipes import faults_alone
from tests.checks.sections import label
from tools.notebooks import chapter_paths, is_lab, solution_runner
from tools.notebooks.keys import PRINT_KEYS
from tools.notebooks.running import ONE_THREAD, verdict_fault


def pytest_addoption(parser):
    parser.addoption("--chapter", help="test only the chapter with this number or name")


def pytest_configure(config):
    os.environ.update(ONE_THREAD)
    if config.option.chapter:
        paths = chapter_paths(config.option.chapter, root=config.rootpath)
        config.args = [str(path) for path in paths]


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    collectors = yield
    if file_path.suffix == ".md" and file_path.parent.name == "chapters":
        return [Page.from_parent(parent, path=file_path)]
    return [
        Chapter.from_parent(parent, path=file_path) if isinstance(c, IPyNbFile) else c
        for c in collectors
    ]


class Page(pytest.File):
    def collect(self):
        yield text_check(self)


class Chapter(IPyNbFile):
    def collect(self):
        code_cells = super().collect()
        items = {id(item.cell): item for item in code_cells}
        yield text_check(self)
        solutions = []
        self.step_outputs = []  # of a lab's solution, so far
        for position, cell in enumerate(self.nb.cells):
            where = {"name": f"cell {position + 1}", "cell_num": position + 1}
            if cell.cell_type == "code":
                options = items[id(cell)].options
                yield Cell.from_parent(self, cell=cell, options=options, **where)
            elif "solution" in tags(cell):
                solutions.append(Solution.from_parent(self, solution=cell, **where))
            if "recipe" in tags(cell):
                name, find = f"cell {position + 1} alone", partial(faults_alone, cell)
                yield Check.from_parent(self, name=name, find=find)
        if keys := [p for p, c in enumerate(self.nb.cells, 1) if "check" in tags(c)]:
            yield Keys.from_parent(self, name="answers", cell_num=keys[0])
        yield from solutions  # last, since a reader answers after Run All


class Check(pytest.Item):
    """A test that needs no kernel. `find` yields its faults."""

    def __init__(self, *, find, **options):
        super().__init__(**options)
        self.find = find

    def runtest(self):
        if faults := [f"{self.path.name}: {fault}" for fault in self.find()]:
            pytest.fail("\n".join(faults), pytrace=False)

    def reportinfo(self):
        return self.path, 0, f"{self.path.name}: {self.name}"


def text_check(file):
    find = partial(text_faults, file.path, file.config.rootpath)
    return Check.from_parent(file, name="text", find=find)


class Cell(IPyNbCell):
    """nbval skips pictures, and wants those inside HTML equal byte for byte."""

    def compare_outputs(self, test, ref, skip_compare=None):
        (test, fresh), (ref, stored) = take_pictures(test), take_pictures(ref)
        same_text = super().compare_outputs(test, ref, skip_compare)
        faults = list(picture_faults(stored, fresh))
        self.comparison_traceback += faults
        self.comparison_traceback += [
            o.text
            for o in test
            if o.get("name") == "stderr" or BROKEN in o.get("text", "")
        ]
        return same_text and not faults

    def reportinfo(self):
        where = label(self.parent.nb, self.cell_num - 1)
        return self.path, 0, f"{self.path.name}: {where}"


class Extra(Cell):
    """Code that is in no cell, run in the chapter's kernel."""

    def __init__(self, *, code, **where):
        cell = nbformat.v4.new_code_cell(code, execution_count=1)
        super().__init__(cell=cell, options=defaultdict(bool, check=True), **where)


class Keys(Extra):
    """The stored answers, which the site checks against, are those of the live key."""

    def __init__(self, **where):
        super().__init__(code=PRINT_KEYS, **where)

    def compare_outputs(self, test, ref, skip_compare=None):
        live = read_keys("".join(output.text for output in test))
        stored = stored_keys(self.parent.nb)
        self.comparison_traceback = ["the stored answers are stale: run make refresh"]
        return live.keys() == stored.keys() and all(
            live[number].agrees_with(stored[number]) for number in live
        )


class Solution(Extra):
    def __init__(self, *, solution, **where):
        self.solution, self.in_lab = solution, is_lab(where["parent"].nb)
        super().__init__(code=solution_runner(solution, self.in_lab), **where)

    def compare_outputs(self, test, ref, skip_compare=None):
        printed = "".join(output.get("text", "") for output in test)
        outputs, faults = test, []
        if self.in_lab:
            outputs = self.parent.step_outputs = [*self.parent.step_outputs, *test]
            faults += quoted_output_faults(self.solution, printed)
        faults += number_faults(self.parent.nb, self.solution, outputs)
        if fault := verdict_fault(self.solution, printed, self.in_lab):
            faults.append(fault)
        if BROKEN in printed:
            faults.append("a claim of the solution does not hold")
        if any(output.get("name") == "stderr" for output in test):
            faults.append("the solution gives a warning")
        self.comparison_traceback = [*faults, printed]
        return not faults
