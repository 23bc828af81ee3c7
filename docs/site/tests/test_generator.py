"""The parts of the site's generator, with no browser."""

import json
import sys
from pathlib import Path

import pytest
from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "docs/site/generator"))

import checkout
import checks
import doxygen
import figures
import highlight
import marks
import prose
import search
import urls
from doxygen_input import for_doxygen
from pages import Page

import lessons

FOLDER = Path("lessons/01_vector_add")
LESSONS = lessons.all_lessons()


def rendered(markdown):
    return LexborHTMLParser(str(prose.paragraphs(markdown, FOLDER)))


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "text",
    [
        "a vector<int> and k<<<1, 2>>>(x) & 5% of @all",
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        '<details onclick="alert(1)">',
        "{{ 1 + 1 }} costs $5, or $6 with [1, 2] (both)",
    ],
)
def test_text_stays_text(text):
    for markdown in (
        text,
        f"`{text}`",
        f"```text\n{text}\n```",
        f"```cpp\n{text}\n```",
        f"| a |\n|-|\n| {text} |",
    ):
        page = rendered(markdown)
        assert text in page.text(), markdown
        assert page.css("script, img, details, a, math") == [], markdown


def test_a_question_is_folded_and_may_hold_code():
    page = rendered("<details><summary>Why `a<b>`?</summary>\n\nBecause of *this*.\n\n</details>\n\nAfter.")
    assert page.css_first("details > summary > code").text() == "a<b>"
    assert page.css_first("details > p > em").text() == "this"
    assert page.css_first("body > p").text() == "After."


def test_equations_side_by_side_can_wrap_unless_they_are_in_one_bracket():
    assert len(rendered("```math\na = 1 \\qquad b = 2\n```").css(".formula > math")) == 2
    assert len(rendered("```math\n\\left( a \\qquad b \\right)\n```").css(".formula > math")) == 1


def test_formulas_are_typeset_and_a_faulty_one_is_reported():
    page = rendered("Both $x_i$ and $`y_j`$.\n\n```math\n\\frac{a}{\\text{<b>}}\n```")
    assert len(page.css("p math msub")) == 2
    assert page.css_first("math[display=block] mfrac").text() == "a<b>"
    assert checks.scan(page.html).faulty_formulas == []
    [warning] = checks.scan(rendered("$\\nosuch{x}$").html).faulty_formulas
    assert "\\nosuch" in warning


@pytest.mark.parametrize(
    ("link", "url"),
    [
        ("../../docs/setup.md#editors", "setup.html#editors"),
        ("../../docs/guides", "guides.html"),
        ("../../README.md", "overview.html"),
        ("../02_leaky_relu/README.md#run-it", "02_leaky_relu.html#run-it"),
        ("hints.md", "01_vector_add.html#hints"),
        ("solution.cu#L3", "lessons-01_vector_add-solution.cu.html#L3"),
        ("#the-task", "#the-task"),
        ("https://example.org/a?b", "https://example.org/a?b"),
    ],
)
def test_a_link_starts_from_its_files_folder(link, url):
    assert urls.resolve(link, FOLDER) == url


def test_no_two_files_have_one_url_and_no_students_file_has_any():
    files = [path for path in checkout.linkable_paths() if (checkout.ROOT / path).is_file()]
    assert len({urls.url_of(file) for file in files}) == len(files)
    assert [file.name for file in files if file.is_relative_to("exercises")] == ["README.md"]


def test_a_missing_page_image_or_anchor_is_reported(tmp_path):
    html = '<a id="here" href="#here"></a><a href="a.html#gone"></a><a href="b.html"></a><img src="c.svg">'
    (tmp_path / "a.html").write_text(html)
    warnings = checks.broken_links("a.html", {"a.html": checks.scan(html)}, tmp_path)
    assert [warning.split()[-1] for warning in warnings] == ["#gone", "b.html", "c.svg"]


def test_headings_get_githubs_anchors():
    page = rendered("## The idea: `a_b`, twice\n## Again\n## Again\n```sh\n## no heading\n```")
    assert [heading.id for heading in page.css("h2")] == ["the-idea-a_b-twice", "again", "again-1"]


def test_a_figure_is_fixed_in_each_theme():
    svg = "@media (prefers-color-scheme: dark){a}@media(prefers-color-scheme:light){b}"
    assert figures.with_fixed_theme(svg, "dark") == "@media (min-width: 0){a}@media(max-width: 0){b}"


def test_every_source_file_of_the_course_has_a_brief():
    files = [file for file in checkout.cpp_files() if file.parts[0] in {"lessons", "solutions"}]
    assert [file for file in files if not checkout.read_source(file).brief] == []


def test_a_diff_marks_only_what_changed():
    old, new = ([highlight.Line(0, Markup(text)) for text in side] for side in ("abcd", "aXcdY"))
    hunks = [
        (hunk.changed, *("".join(line.html for line in side) for side in (hunk.old, hunk.new)))
        for hunk in highlight.diff(old, new)
    ]
    assert hunks == [(False, "a", "a"), (True, "b", "X"), (False, "cd", "cd"), (True, "", "Y")]


def test_a_mark_states_the_stages_limit_or_the_usual_one():
    assert "<strong>90%</strong>" in marks.describe_mark("coalesced", None).goal
    assert "<strong>75%</strong>" in marks.describe_mark("coalesced", 0.75).goal
    assert "<strong>2,000</strong>" in marks.describe_mark("fills-gpu", 2000).goal
    assert marks.describe_mark("no-such-mark", 1).goal == ""


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.folder.name)
def test_a_lesson_has_each_stage_hint_and_step_and_hides_the_answers(lesson):
    page = lesson.page()
    assert page.warnings == []
    document = LexborHTMLParser(str(page.body))
    assert len(document.css(".task .panel")) == 3
    assert len(document.css(".hint")) == checkout.read(lesson.folder / "hints.md").count("\n## ")
    assert len(document.css(".stage > .answer")) == len(lesson.stages) - 1
    assert document.css("iframe, .diff, .hint") == document.css(".spoiler :is(iframe, .diff), .spoiler.hint")

    # The two sides of each diff are the real files, whole.
    files = [lesson.solution, *lesson.ladder]
    for before, step, fold in zip(files[:-1], lesson.ladder, document.css(".step"), strict=True):
        for side, file in ((".old", before), (".new", step)):
            shown = "".join(line.text() for line in fold.css(f"{side} .line"))
            assert shown == checkout.read_source(file).code

    searched = words(" ".join(entry.text for entry in search.sections_of("", page)))
    for stage in lesson.stages:
        for hint in stage.hints:
            assert words(LexborHTMLParser(str(hint)).text()) not in searched


def test_the_pictured_stage_is_the_one_that_stages_json_names():
    for lesson in (each for each in LESSONS if each.ladder):
        stages = json.loads(checkout.read(lesson.folder / "stages.json"))
        answer = next((stage.get("answer") for stage in stages if stage.get("pictured")), None)
        assert lesson.pictured.answer.stem == ("solution" if answer in {None, "reference"} else answer)


def test_the_search_index_has_each_section_but_no_spoiler():
    body = Markup(
        '<p>First</p><h2 id="b">Second</h2><p>a "\\ word</p><details class="spoiler">secret</details>'
    )
    script = search.search_index({"a.html": Page("manual", Path("a.md"), "Title", body)})
    assert json.loads(script.partition("=")[2].rstrip(";\n")) == [
        {"url": "a.html", "title": "Title", "place": "", "text": "First", "prose": True},
        {"url": "a.html#b", "title": "Second", "place": "Title", "text": 'a "\\ word', "prose": True},
    ]


def test_what_doxygen_reads_has_every_line_in_its_place():
    for file in filter(checkout.is_public, checkout.cpp_files()):
        text = checkout.read(file)
        for old, new in zip(text.splitlines(), for_doxygen(file, text).splitlines(), strict=False):
            assert new.endswith(old.removeprefix('extern "C" ')), file


def test_the_audit_finds_a_kernel_with_no_comment(tmp_path, monkeypatch):
    file = Path("solutions/01_vector_add/9_new.cu")
    text = """/// @file
/// A step.
#include <cstdio>

__global__ void forgotten(int n) {}

extern "C" void solve(const float* a, const float* b, float* c, int n) {}
"""
    monkeypatch.setattr(doxygen, "read", lambda path: text if path == file else checkout.read(path))
    files = [file, Path("common/gpu/ceil_div.hpp")]
    [warning] = doxygen.run_doxygen(files, tmp_path / "audit", "Doxyfile", "audit.Doxyfile")
    assert warning.startswith(f"{file}:5: warning: Member forgotten")
