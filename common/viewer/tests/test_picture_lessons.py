"""Each view shows what the lessons' right answers do."""

from reading import count, current_line, elements, numbers, sentence, step_until, texts, values_of


def test_vector_add_has_owners_idle_threads_and_whole_sectors(visit, picture):
    page = visit(picture("01"))
    assert numbers(page, elements("c")) == [i % 256 for i in range(300)]
    assert count(page, elements("c") + ".owned") == 256
    assert "4 sectors, and every byte is used" in sentence(page)
    assert "a[i] + b[i]" in current_line(page)
    assert (count(page, "#step .sector"), count(page, "#step .wire"), count(page, "#step .waste")) == (
        4,
        32,
        0,
    )

    page.select_option("#block", "1")
    assert page.text_content("#threads .tally") == "212 of 256 idle"
    assert count(page, "#threads .thread.idle") == 212
    page.select_option("#warp", "warp 1")
    assert "only lanes 0 to 11" in sentence(page)
    assert (count(page, "#step .sector"), count(page, "#step .wanted"), count(page, "#step .waste")) == (
        2,
        12,
        4,
    )
    page.select_option("#warp", "warp 2 (no steps)")
    assert "No thread of warp 2" in sentence(page)


def test_leaky_relu_shows_the_students_own_values_as_they_are_written(visit, picture):
    page = visit(picture("02", None, "input=[-2,-1,0,1,2]", "alpha=0.25"))
    assert numbers(page, "#step .wanted") == [-2, -1, 0, 1, 2]
    assert values_of(page, "output") == []
    step_until(page, "writes output[0] to output[4]")
    assert values_of(page, "output") == [-0.5, -0.25, 0, 1, 2]


def test_shuffles_have_an_arrow_and_a_value_for_each_lane(visit, picture):
    page = visit(picture("03"))
    step_until(page, "gets the value of lane 5")
    before = numbers(page, "#step .before")
    assert before == values_of(page, "input")[:32]
    assert numbers(page, "#step .after") == [before[5]] * 32
    assert "__shfl_sync" in current_line(page)

    step_until(page, "lane i − 2")
    assert numbers(page, "#step .after") == before[:2] + before[:30]
    givers = page.locator("#step .before rect").evaluate_all(
        "all => all.map(r => r.getBBox().x + r.getBBox().width / 2)"
    )
    tails = page.locator("#step .shaft").evaluate_all("all => all.map(path => path.getPointAtLength(0).x)")
    assert [round(tail - givers[max(lane - 2, lane % 2)]) for lane, tail in enumerate(tails)] == [0] * 32


def test_softmax_is_a_matrix_whose_columns_have_one_owner_each(visit, picture):
    page = visit(picture("04"))
    assert numbers(page, elements("output")) == list(range(40)) * 4
    rows = page.locator(elements("output") + " rect").evaluate_all("all => all.map(r => r.getAttribute('y'))")
    assert [len(set(rows[i : i + 40])) for i in range(0, 160, 40)] == [1] * 4 and len(set(rows)) == 4
    assert count(page, "#step .sector") == 8


def test_a_double_that_is_shuffled_in_two_halves_is_one_step(visit, picture):
    answer = "lessons/04_column_softmax/accepted/warp_for_each_column.cu"
    page = visit(picture("04", answer, "input=1.5,2.5", "rows=2", "cols=1"))
    step_until(page, "lane i XOR 16")
    assert texts(page, "#step .after")[16:18] == ["1.5", "2.5"]
    page.click("#forward")
    assert "lane i XOR 8" in sentence(page)


def test_a_reduction_is_a_tree_that_ends_in_the_sum(visit, picture):
    page = visit(picture("05"))
    given = values_of(page, "input")
    rounds = page.locator("#rounds .overview .round")
    assert [one.locator(".written").count() for one in rounds.all()] == [256 >> i for i in range(9)]
    assert count(page, "#rounds .overview .wire") == 2 * 255
    close_up = [numbers(one, ".written") for one in page.locator("#rounds .close-up .round").all()]
    assert close_up[0] == given[:16]
    assert close_up[5] == [sum(given[i:256:8]) for i in range(8)]
    assert close_up[8] == [sum(given[:256])]

    step_until(page, "writes sums[0] to sums[31]")
    assert count(page, '#step .word[data-wavefront="1"]') == 32
    step_until(page, "Barrier 1")
    assert "__syncthreads" in current_line(page)
    assert count(page, "#step .arrival") == 8

    page.select_option("#launch", index=1)
    page.press("#forward", "End")
    assert f"writes output[0], which is now {sum(given):.0f}." in sentence(page)


def test_the_words_of_a_struct_are_not_passed_off_as_its_elements(visit, picture):
    page = visit(picture("10"))
    step_until(page, "of slots")
    assert "writes word 0 of slots" in sentence(page)
    assert "word of a struct" in page.text_content("#rounds .caption")


def test_a_transpose_wastes_sectors_then_has_bank_conflicts_then_neither(visit, picture):
    page = visit(picture("11"))
    step_until(page, "writes output")
    assert page.text_content("#step .tally").startswith(f"{count(page, '#step .sector')} sectors")
    assert count(page, "#step .waste") > 4 * count(page, "#step .wanted")

    for answer, wavefronts in (("1_tiles.cu", 12), ("2_padding.cu", 1)):
        page = visit(picture("11", f"solutions/11_transpose/{answer}"))
        step_until(page, "reads tile")
        # The sentence has the profiler's count, and the page assigns the words itself.
        assert f"needs {wavefronts} wavefront" in sentence(page)
        assert (
            max(page.locator("#step .word").evaluate_all("all => all.map(w => +w.dataset.wavefront)"))
            == wavefronts
        )
        assert count(page, "#step .conflict") == wavefronts - 1


def test_a_tile_is_drawn_and_named_in_its_declared_rows(visit, picture):
    page = visit(picture("11", "solutions/11_transpose/2_padding.cu"))
    assert "32 × 33 elements" in page.text_content('.array[data-name="tile"] h3')
    tops = page.locator(elements("tile") + " rect").evaluate_all("all => all.map(r => r.getAttribute('y'))")
    assert {tops.count(top) for top in tops} == {33}
    step_until(page, "writes tile[1][0] to tile[1][31]")
    step_until(page, "reads tile[0][1] to tile[11][1], down a column")
