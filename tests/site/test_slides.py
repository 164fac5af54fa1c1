"""The decks. One visit to each serves all its checks, to save time."""

import re
from urllib.parse import urldefrag, urlparse

import pytest
from playwright.sync_api import expect

from tests.site.built import SITE
from tools.notebooks import caption, chapter_number, chapter_paths, read
from tools.notebooks.questions import questions
from tools.site.slides.text import paginate, sentences, split_listing

CHAPTERS = [path for path in chapter_paths() if not path.name.startswith("lab-")]
EXAMPLE = "10-r2-pitfalls"
HEADING = re.compile(r"^## (.+)", re.M)

# Shows each slide in turn, and names what leaves its box, is cut off or is too small.
FAULTS = """async () => {
  await Promise.all([...document.images].map((image) => image.decode()));
  const faults = [];
  Reveal.getSlides().forEach((slide, number) => {
    Reveal.slide(number);
    const fault = (words) => faults.push(`slide ${number + 1}: ${words}`);
    const sheet = slide.querySelector(".sheet");
    const content = sheet.querySelector(".content") ?? sheet;
    const room = content.getBoundingClientRect();
    if (!room.height || room.top < 0 || room.bottom > innerHeight) fault("off screen");
    if (!content.textContent.trim()) fault("empty");
    for (const part of content.querySelectorAll(":not(math *, pre *, [hidden])")) {
      const box = part.getBoundingClientRect(), style = getComputedStyle(part);
      if (!box.height) continue;
      const beyond = Math.max(room.top - box.top, box.bottom - room.bottom,
        room.left - box.left, box.right - room.right);
      if (beyond > 2) fault(`${part.localName} overflows by ${beyond}`);
      if (part.scrollWidth > part.clientWidth + 2) fault(`${part.localName} is cut`);
      const least = part.closest("pre, code") ? 18 : 24;
      if (parseFloat(style.fontSize) < least) fault(`${part.localName} is too small`);
      if (part.matches(".picture img") && box.height < 380) fault("a small picture");
    }
  });
  return faults;
}"""


def open_deck(visit, name, query=""):
    page = visit(f"slides/{name}.html{query}", width=1280)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.wait_for_selector(".reveal.ready", state="attached")
    return page


def go_to(page, selector):
    page.locator(f".slides > section:has({selector})").first.evaluate(
        "slide => Reveal.slide(Reveal.getIndices(slide).h)"
    )
    return position(page)


def position(page):
    return page.evaluate("Reveal.getIndices().h")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def taught(notebook):
    """The cells of the opening, the core and the recipe."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and "## What to remember" in cell.source:
            return
        yield cell


def letters(text):
    return re.sub(r"\W", "", text)


def code_lines(code):
    return [line for line in code.splitlines() if line.strip()]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_deck(visit, path):
    notebook = read(path)
    cells = list(taught(notebook))
    page = open_deck(visit, path.stem)
    assert page.evaluate(FAULTS) == []

    count = sum(bool(caption(cell)) for cell in cells)
    numbers = [f"Figure {chapter_number(path)}.{n + 1}" for n in range(count)]
    assert texts(page, ".picture .caption-number") == numbers

    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert page.locator(".formula div.math").count() == prose.count("$$") // 2
    shown = [letters(heading) for heading in texts(page, ".sheet h2")]
    for heading in ["You will be able to", *HEADING.findall(prose), "What to remember"]:
        assert any(each.startswith(letters(heading)) for each in shown), heading

    recipes = [c.source for c in cells if "recipe" in c.metadata.get("tags", [])]
    listed = texts(page, ".listing pre")
    assert code_lines("\n".join(listed)) == code_lines("\n".join(recipes))

    assert page.locator(".quiz .options").evaluate_all(
        "lists => lists.map((ol) => [...ol.children].map((li) => li.matches('.right')))"
    ) == [[each.is_right for each in asked.options] for asked in questions(notebook)]

    points = [cell for cell in cells if "slide" in cell.metadata]
    assert page.locator(".result .finding").count() == len(points)
    assert page.locator(".opening .asks").count()
    assert all(notes.strip() for notes in texts(page, "aside.notes"))
    assert not page.locator("details, .claims, .tag_hide-input, form").count()

    for link in page.evaluate("[...document.links].map((link) => link.href)"):
        if link.startswith(page.url.partition("slides/" + path.stem)[0]):
            name = urlparse(urldefrag(link).url).path.split("/", 2)[2]
            assert (SITE / name).exists(), link
    chapter = (SITE / f"chapters/{path.stem}.html").read_text(encoding="utf-8")
    assert f'href="../slides/{path.stem}.html">Slides<' in chapter


def test_only_chapters_and_primers_have_decks():
    decks = {deck.stem for deck in SITE.glob("slides/*.html")}
    assert decks == {path.stem for path in CHAPTERS}
    assert (SITE / "slides/reveal/LICENSE").exists()


def test_a_chapter_and_its_deck_lead_to_each_other(visit):
    page = visit(f"chapters/{EXAMPLE}.html")
    page.get_by_role("link", name="Slides", exact=True).click()
    page.get_by_role("link", name="Read the chapter").click()
    page.wait_for_url(f"**/chapters/{EXAMPLE}.html")


def test_a_slider_moves_and_the_deck_stays_until_asked(visit):
    page = open_deck(visit, EXAMPLE)
    here = go_to(page, ".fit-slider")
    slider = page.locator(".present .fit-slider input")
    frames = page.locator(".present .fit-slider img")

    def expect_frame(number):
        expect(frames.nth(number)).to_be_visible()
        assert frames.locator("visible=true").count() == 1
        assert position(page) == here

    start = int(slider.input_value())
    page.keyboard.press("ArrowUp")  # needs no focus
    expect_frame(start + 1)
    box = slider.bounding_box()
    slider.hover()
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    expect_frame(0)
    page.keyboard.press("ArrowRight")
    expect_frame(1)
    for key in ["Space", "PageDown"]:
        slider.focus()
        page.keyboard.press(key)
        assert position(page) == here + 1
        page.keyboard.press("ArrowLeft")
        expect_frame(1)


def test_an_answer_waits_for_a_key_press(visit):
    page = open_deck(visit, EXAMPLE)
    here = go_to(page, ".quiz")
    reason = page.locator(".present .finding")
    looks = "items => new Set(items.map((li) => getComputedStyle(li).border)).size"
    options = page.locator(".present .options li")
    expect(reason).to_be_hidden()
    assert options.evaluate_all(looks) == 1
    page.keyboard.press("Space")
    expect(reason).to_be_visible()
    assert options.evaluate_all(looks) == 2
    assert position(page) == here


def test_s_opens_the_notes_and_a_slider_moves_from_there(visit):
    page = open_deck(visit, EXAMPLE)
    go_to(page, ".fit-slider")
    words = page.locator(".present .notes p").first.text_content()[:30]
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text(words, timeout=30_000)
    copy = opened.value.frame_locator("#current-slide iframe")
    copy.locator(".present .fit-slider input").press("End")
    expect(page.locator(".present .fit-slider img").last).to_be_visible()


def test_print_gives_a_page_for_each_slide_and_each_answer(visit):
    page = open_deck(visit, EXAMPLE, "?print-pdf")
    page.wait_for_selector(".pdf-page")
    html = (SITE / f"slides/{EXAMPLE}.html").read_text(encoding="utf-8")
    pages = html.count('class="sheet ') + html.count('class="sheet quiz')
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == pages


def test_sentences_are_not_cut_inside_markup_or_brackets():
    parts = [
        "It is 0.5, i.e. half.",
        "<em>Why? Ask.</em>",
        '<a title="A. B">See. This</a> (Not here. Nor here.)',
        "Done",
    ]
    assert sentences(" ".join(parts)) == parts


def test_pages_are_few_and_even():
    assert paginate("abcd", len, 3) == [["a", "b"], ["c", "d"]]
    assert paginate(["long", "a"], len, 3) == [["long"], ["a"]]
    assert paginate([], len, 3) == []


@pytest.mark.parametrize(
    "pieces",
    [["a\nb", "c\n\nd"], ["a\nb", "# why\nif c:\n d"], ["f(\n a\n b", " c\n)"]],
)
def test_code_is_cut_at_blank_lines_then_between_statements(pieces):
    code = ("\n\n" if "\n\n" in pieces[1] else "\n").join(pieces)
    assert split_listing(f"<pre>{code}</pre>", 3) == [f"<pre>{p}</pre>" for p in pieces]
