"""The views of fragments, and of a pipeline's stages."""

from reading import count, sentence, step_until, texts

ANSWERS = "common/viewer/tests/answers"
MATRICES = (
    f"a={[i % 5 for i in range(16 * 32)]}",
    f"b={[i % 3 for i in range(32 * 8)]}",
    "m=16",
    "n=8",
    "k=32",
)


def tensor_cores(picture):
    return picture("14", f"{ANSWERS}/tensor_cores.cu", "--card=ampere", *MATRICES)


def states(page):
    return texts(page, "#pipeline .state")


def test_each_element_of_a_product_has_the_lane_that_the_ptx_manual_gives(visit, picture):
    page = visit(tensor_cores(picture))
    step_until(page, "multiplies matrices")
    assert texts(page, "#fragments .matrix p") == ["A: 16 × 8", "B, transposed: 8 × 8", "C and D: 16 × 8"]
    a = "#fragments .matrix:first-child .run"
    page.locator(a).nth(9).click()  # Row 1, column 1.
    assert page.text_content("#fragments .tally") == "lane 5"
    assert texts(page, a + " text")[8:16] == ["4", "x0", "6", "7", "4", "x2", "6", "7"]
    assert texts(page, a + " text")[72:80] == ["4", "x1", "6", "7", "4", "x3", "6", "7"]
    assert texts(page, "#fragments .matrix:last-child .now text") == ["x0,1", "x2,3"]


def test_one_stage_of_cp_async_fills_while_the_other_drains(visit, picture):
    page = visit(tensor_cores(picture))
    assert states(page) == ["empty", "empty"]
    step_until(page, "but the newest 1")
    assert states(page) == ["full", "filling"]
    assert page.text_content("#pipeline .tally") == "512 bytes in flight"
    step_until(page, "bank conflict")
    assert states(page) == ["draining", "filling"]
    assert count(page, "#pipeline .figure .filling") == 4


def test_bulk_copies_fill_a_stage_until_the_wait_for_their_mbarrier(visit, picture):
    values = f"input={list(range(-96, 96))}", "alpha=0.5"
    page = visit(picture("02", f"{ANSWERS}/bulk_copies.cu", "--card=hopper", *values))
    step_until(page, "bulk load that writes 128 bytes")
    assert "tiles[0][0]" in sentence(page)
    assert states(page) == ["filling", "empty", "empty"]
    step_until(page, "has waited for phase 0")
    assert states(page) == ["full", "filling", "filling"]


def test_both_views_fit_a_phone(visit, picture):
    page = visit(tensor_cores(picture), width=360, color_scheme="dark")
    step_until(page, "multiplies matrices")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_kernel_with_neither_has_neither_view(visit, picture):
    page = visit(picture("01"))
    assert page.is_hidden("#pipeline")
    assert page.is_hidden("#fragments")
