"""What holds for every picture page: its controls, its themes, its widths, and that text stays text."""

import pytest
from reading import count, current_line, elements, sentence, texts

MARKUP = (
    "</script><!-- <script>alert(1)</script> <img src=//example.invalid/x onerror=alert(2)> &amp; {{styles}}"
)
ANSWER = f"""// {MARKUP}
#include <cassert>
__global__ void leaky(const float* input, float* output, float alpha, int n) {{
  output[0] = input[0];
  assert(n < 0 && "<b>bold</b></script>");
}}
extern "C" void solve(const float* input, float* output, float alpha, int n) {{
  leaky<<<1, 1>>>(input, output, alpha, n);
}}"""

# Visits every step of the block, and returns each sentence with how far the page then sticks out sideways.
WALK = """() => {
  const seen = [];
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  press("Home");
  for (let left = Number(document.getElementById("slider").max); left > 0; left -= 1) {
    const root = document.documentElement;
    seen.push([document.getElementById("sentence").textContent, root.scrollWidth - root.clientWidth]);
    press("ArrowRight");
  }
  return seen;
}"""


def position(page):
    return int(page.input_value("#slider"))


def is_dark(page):
    return page.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])") < 128


def test_source_and_names_stay_text(visit, picture, tmp_path):
    answer = tmp_path / "<img src=x onerror=alert(3)>&.cu"
    answer.write_text(ANSWER)
    page = visit(picture("02", answer, "input=1", "alpha=1", finding="assert"))
    assert texts(page, "#code .text") == ANSWER.split("\n")
    assert page.text_content("#file") == answer.name
    assert "<b>bold</b></script>" in page.text_content("#finding")
    assert (count(page, "img, b"), count(page, "script")) == (0, 2)


def test_the_keyboard_steps_plays_and_chooses(visit, picture):
    page = visit(picture("05"))
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 3600)
    for key, expected in (("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2), ("End", 63), ("Home", 1)):
        page.keyboard.press(key)
        assert position(page) == expected

    page.keyboard.press("Space")
    page.clock.run_for(2500)
    assert (position(page), page.text_content("#play")) == (4, "Pause")
    page.keyboard.press("Space")
    page.clock.run_for(2500)
    assert (position(page), page.text_content("#play")) == (4, "Play")

    for key in ("Tab", "Tab", "ArrowDown", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert (page.input_value("#block"), page.input_value("#warp")) == ("1", "warp 0")
    assert "input[256]" in sentence(page)


def test_a_cell_or_a_line_leads_to_its_step(visit, picture):
    page = visit(picture("05"))
    page.locator(elements("input")).nth(290).click()
    assert page.input_value("#block") == "1"
    assert "reads input[288] to input[299]" in sentence(page)
    page.click("#code li:has-text('if (t == 0)')")
    assert "if (t == 0)" in current_line(page)
    assert "reads sums[0]" in sentence(page)


@pytest.mark.parametrize(
    ("system", "query", "dark"),
    [
        ("light", "", False),
        ("dark", "", True),
        ("light", "?theme=dark", True),
        ("dark", "?theme=light", False),
    ],
)
def test_the_theme_follows_the_query_or_else_the_system(visit, picture, system, query, dark):
    assert is_dark(visit(picture("03"), query, color_scheme=system)) == dark


@pytest.mark.parametrize(("motion", "animation"), [("no-preference", "travel"), ("reduce", "none")])
def test_nothing_moves_for_a_reader_who_asks_for_that(visit, picture, motion, animation):
    page = visit(picture("03"), reduced_motion=motion)
    assert page.eval_on_selector("#step .shaft", "wire => getComputedStyle(wire).animationName") == animation


@pytest.mark.parametrize("width", [340, 800, 1280])
@pytest.mark.parametrize("lesson", ["01", "03", "04", "05"])
def test_every_step_has_a_sentence_and_fits_the_width(visit, picture, lesson, width):
    steps = visit(picture(lesson), width=width).evaluate(WALK)
    assert len(steps) > 20
    for text, overhang in steps:
        assert text.endswith(".") and not any(slip in text for slip in ("undefined", "NaN", "null", "`"))
        assert overhang == 0, text
