"""Each chapter has its quick questions, in the one form that every use can read."""

from fitbook.workbook.book import tags
from tests.checks.sections import label, sections
from tools.notebooks.questions import read_question

FEWEST = 4
HEADING = "Quick questions"


def question_faults(notebook):
    numbers = []
    for position, cell in enumerate(notebook.cells):
        if "question" in tags(cell):
            try:
                numbers.append(read_question(cell.source).number)
            except ValueError as error:
                yield f"{label(notebook, position)}: {error}"
    if numbers != list(range(1, len(numbers) + 1)):
        yield f"the questions are numbered {numbers}"
    if len(numbers) < FEWEST and HEADING in [s.title for s in sections(notebook)]:
        yield f"has {len(numbers)} cells tagged `question`, and needs {FEWEST}"
