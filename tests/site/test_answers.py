"""Answering in the page."""

from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fitbook.exercises import RIGHT
from fitbook.workbook.keys import stored_keys
from tests.site.built import SITE
from tests.site.hands import activate, by_either_hand
from tools.notebooks import chapter_paths, read
from tools.notebooks.questions import questions

CHAPTER = "chapters/10-r2-pitfalls.html"
# Fills in a form for each answer, and returns what the page says.
SUBMIT = """([id, answers]) => answers.map((given) => {
  const form = document.getElementById(id);
  form.querySelectorAll("input").forEach((input, i) => {
    if (input.type == "text") input.value = given[i];
    else input.checked = given.includes(input.value);
  });
  form.requestSubmit();
  return form.querySelector(".feedback").textContent;
})"""
SPELLINGS = [
    "{}".format,
    "{:.0f}".format,
    "{:.1f}".format,
    "{:.2f}".format,
    " ${:,.3f} ".format,
    "{:.3%}".format,
    lambda number: f"{number * 3}/3".replace("-", "−"),
    lambda number: f"{number * 100}",
    lambda number: f"{number + 12345.678}",
    lambda number: "many",
    lambda number: "0,5",
]


def attempts(key):
    """The right answer and each known mistake, typed in many ways."""
    known = [key.right, *(wrong for wrong, _ in key.hints)]
    if all(isinstance(part, str) for part in key.right):
        return known
    return [
        [part if isinstance(part, str) else spell(part) for part in answer]
        for answer, spell in product(known, SPELLINGS)
    ]


@pytest.mark.parametrize("path", chapter_paths(), ids=lambda path: path.stem)
def test_the_page_says_what_the_notebook_says(visit, path):
    notebook, page = read(path), visit(f"chapters/{path.stem}.html")
    keys, asked = stored_keys(notebook), questions(notebook)
    assert page.locator("form.answer").count() == len(keys) + len(asked)
    for number, key in keys.items():
        answers = attempts(key)
        one_box = key.is_set and not key.is_choice
        typed = [[", ".join(answer)] if one_box else answer for answer in answers]
        said = page.evaluate(SUBMIT, [f"exercise-{number}", typed])
        wanted = [key.exercise.feedback(key.as_answer(a)).strip() for a in answers]
        assert list(zip(typed, said)) == list(zip(typed, wanted))
        assert said[0] == RIGHT
    for question in asked:
        letters = [[option.letter] for option in question.options]
        said = page.evaluate(SUBMIT, [f"question-{question.number}", letters])
        assert [" ".join(words.split()[:2]) for words in said] == [
            "✓ Right." if option.is_right else "✗ No." for option in question.options
        ]
        assert len(set(said)) == len(said)


@by_either_hand
def test_progress_lasts_and_shows_in_the_contents(visit, hand):
    page = visit(CHAPTER)
    form, mark = page.locator("#exercise-1"), page.locator("#contents .solved")
    for answer, says in [("", "first"), ("0.4", "square the ratio"), ("64%", RIGHT)]:
        expect(mark).to_have_count(0)
        form.get_by_label("Your answer").fill(answer)
        activate(form.get_by_role("button"), hand)
        expect(form.get_by_role("status")).to_contain_text(says)
    page.locator("a[rel=next]").click()
    expect(page.locator("#contents a:has(.solved)")).to_contain_text("10. What R²")
    expect(mark).to_contain_text("1/")
    page.locator("a[rel=prev]").click()
    expect(form.get_by_label("Your answer")).to_have_value("64%")
    expect(form.get_by_role("status")).to_have_text(RIGHT)
    page.on("dialog", lambda dialog: dialog.accept())
    activate(page.get_by_role("button", name="Forget my answers"), hand)
    page.reload()
    expect(mark).to_have_count(0)


def test_feedback_comes_into_view(visit):
    form = visit(CHAPTER).locator("#question-1")
    form.get_by_role("radio").first.check()
    form.get_by_role("button").evaluate("button => button.scrollIntoView(false)")
    form.get_by_role("button").press("Enter")
    expect(form.get_by_role("status")).to_be_in_viewport(ratio=1)


def test_an_exercise_that_needs_python_says_so(visit):
    page = visit(CHAPTER)
    assert "run its cell" not in page.locator("#exercises").inner_text()
    expect(page.locator("section:has(> #exercise-1) .needs-python")).to_have_count(0)
    page.locator("section:has(> #exercise-3) .needs-python a").click()
    expect(page.locator("h1")).to_contain_text("Run it yourself")


def test_without_scripts_the_answers_unfold(visit):
    question = visit(CHAPTER, java_script_enabled=False).locator("#question-1")
    expect(question.get_by_role("button", name="Check")).to_be_hidden()
    question.locator("summary").click()
    expect(question.get_by_text("Right.")).to_be_visible()


def test_the_site_serves_the_files_that_its_commands_name(visit):
    page = visit("chapters/run-it-yourself.html")
    command = page.locator("pre", has_text="pip install").inner_text()
    links = page.locator("article a[download]").all()
    assert len(links) == 2
    for link in links:
        with page.expect_download() as download:
            link.click()
        name = download.value.suggested_filename
        assert name in command
        saved = Path(download.value.path())
        assert saved.read_bytes() == (SITE / "files" / name).read_bytes()


def test_the_whole_quiz_holds_every_question():
    quiz = (SITE / "files/fit-and-check.gift").read_text(encoding="utf-8")
    asked = sum(len(questions(read(path))) for path in chapter_paths())
    assert quiz.count("::Question ") == asked
