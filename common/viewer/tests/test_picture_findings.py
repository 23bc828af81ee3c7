"""The page for a faulty answer opens at its finding."""

import re

from reading import count, current_line, sentence, texts


def test_a_race_shows_both_accesses_and_leads_to_each(visit, picture):
    mistake = "lessons/05_tree_reduction/mistakes/no_barrier_between_rounds.cu"
    page = visit(picture("05", mistake, finding="data-race"))
    element, writer, reader = re.search(
        r"sums\[(\d+)\].*thread (\d+) of block 0 writes.*?thread (\d+) of block 0 reads",
        page.text_content("#finding div"),
    ).groups()
    assert texts(page, ".evidence .suspect") == [
        f"thread {writer} of block 0writes it, line 13",
        f"thread {reader} of block 0reads it, line 13",
    ]
    assert texts(page, ".evidence .alarm") == [element]
    assert f"thread {reader} reads sums[{element}]" in sentence(page)
    assert "<- here" in current_line(page)
    assert texts(page, "#step .word.faulty") == [element]
    assert count(page, "#threads .faulty") == 2

    page.click("#finding button >> nth=0")
    assert f"thread {writer} writes sums[{element}]" in sentence(page)
    assert texts(page, "#step .lane.faulty") == [str(int(writer) % 32)]


def test_a_race_between_blocks_leads_to_each_block(visit, picture):
    mistake = "lessons/05_tree_reduction/mistakes/barrier_across_blocks.cu"
    page = visit(picture("05", mistake, finding="data-race"))
    assert page.input_value("#block") == "1"
    assert "writes block_sums[1]" in sentence(page)
    page.click("#finding button >> nth=0")
    assert page.input_value("#block") == "0"
    assert "reads block_sums[1]" in sentence(page)


def test_an_overrun_shows_the_access_beyond_the_end(visit, picture):
    page = visit(picture("01", "lessons/01_vector_add/mistakes/no_guard.cu", finding="out-of-bounds"))
    assert "n = 1, built without optimisation" in page.text_content("#summary")
    assert "thread 1 reads a[1], and the simulator stops" in sentence(page)
    assert "<- here" in current_line(page)
    assert texts(page, ".evidence .cell.faulty") == ["×"]
    assert texts(page, ".evidence .alarm") == ["1"]
    assert texts(page, "#step .lane.faulty") == ["1"]
    assert (count(page, "#step .wanted"), count(page, "#step .wire.faulty")) == (1, 1)
    assert page.text_content("#threads .tally") == "stopped early"


def test_a_wrong_answer_opens_at_the_store_of_the_wrong_element(visit, picture):
    mistake = "lessons/02_leaky_relu/mistakes/larger_of_the_two.cu"
    page = visit(picture("02", mistake, "input=0,0,3", "alpha=2", finding="wrong-answer"))
    assert "thread 2 writes output[2]" in sentence(page)
    assert texts(page, ".evidence .cell.faulty") == ["6"]


def test_an_endless_loop_is_cut_and_the_page_says_so(visit, picture):
    page = visit(picture("05", "lessons/05_tree_reduction/mistakes/halving_never_ends.cu", finding="timeout"))
    assert "its trace is cut" in page.text_content("#notice")
    assert page.text_content("#position") == "Step 2001 of 2001"
    assert "<- here" in current_line(page)


def test_a_refused_launch_has_its_line_and_no_player(visit, picture):
    mistake = "lessons/04_column_softmax/mistakes/block_of_256_by_256.cu"
    page = visit(picture("04", mistake, finding="invalid-launch"))
    assert "No kernel ran" in page.text_content("#notice")
    assert "<- here" in page.text_content("#code .blamed")
    assert not page.is_visible("#player")


def test_a_race_on_a_tile_has_the_same_indices_in_the_finding_and_in_the_picture(visit, picture):
    page = visit(picture("11", "lessons/11_transpose/mistakes/no_barrier.cu", finding="data-race"))
    row, column = re.search(r"tile\[(\d+)\]\[(\d+)\]", page.text_content("#finding h2")).groups()
    assert texts(page, ".evidence .alarm") == [f"{row},{column}"]
    assert f"tile[{row}][{column}]" in sentence(page).split("In this step")[1]
