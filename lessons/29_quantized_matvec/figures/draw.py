"""The figures of lesson 29."""

import drawing as d


def packing() -> d.Figure:
    figure = d.Figure(
        "A word's nibbles, from the lowest, less 8 and times the group's scale, are eight weights"
    )
    y = d.heading(figure, "The word `0x70a3f869`", "its group's scale is 0.5")
    nibbles = [0x70A3F869 >> 4 * i & 15 for i in range(8)]
    digits = d.row(
        figure, (90, y), [f"{n:x}" for n in nibbles[::-1]], d.tint(d.BLUE), pitch=36, name="`bits`"
    )
    in_order = d.row(
        figure, (90, y + 72), [str(n) for n in nibbles], d.tint(d.BLUE), pitch=36, name="`nibble`"
    )
    weights = [f"{(n - 8) / 2:g}" for n in nibbles]
    values = d.row(figure, (90, y + 120), weights, d.solid(d.BLUE), pitch=36, name="weight")
    d.links(figure, digits, in_order, [(7, 0), (6, 1), (0, 7)])
    d.links(figure, in_order, values, [(i, i) for i in range(8)])
    d.indices(figure, values, below=True)
    d.caption(figure, "The last hexadecimal digit is the first column.")
    return figure


def wide() -> d.Figure:
    figure = d.Figure("Each lane loads a chunk of four words, and four lanes share a group's scale")
    y = d.heading(figure, "One iteration", "8 of a warp's 32 lanes")
    scales = d.row(figure, (76, y), 2, {g: d.solid(g) for g in range(2)}, pitch=152, name="`scales`")
    paints = {lane: d.solid(lane // 4) for lane in range(8)}
    lanes = d.threads(figure, (76, y + 54), range(8), paints, pitch=38, name="lane")
    tints = {word: d.tint(word // 16) for word in range(32)}
    words = d.row(figure, (76, y + 112), 32, tints, pitch=9.5, name="`weights`")
    for lane in range(8):
        d.link(figure, scales[lane // 4], lanes[lane])
        d.link(figure, d.frame(figure, words[4 * lane : 4 * lane + 4]), lanes[lane])
    d.brace(figure, words[0:4], "below", "a chunk")
    d.brace(figure, words[16:32], "below", "a group of 128")
    return figure


def rows() -> d.Figure:
    figure = d.Figure("With one row a lane loads five vectors for each chunk, and with four rows only two")
    for title, height in [("One row", 1), ("Four rows", 4)]:
        y = d.heading(figure, title, f"{(height + 4) // height} loads for each chunk")
        d.matrix(figure, (90, y + 16), height, 1, d.solid(d.BLUE), pitch=48, height=22, name="`packed`")
        d.matrix(figure, (170, y + 16), 1, 4, d.tint(d.ORANGE), pitch=48, height=22, name="`x`")
    d.caption(
        figure, "A cell is 16 bytes. Only the weights come from memory, but all pass through the L1 cache."
    )
    return figure


def magic_number() -> d.Figure:
    figure = d.Figure("One byte permutation puts a nibble under the exponent of 128")
    y = d.heading(figure, "Nibble 2 of `0x70a3f869`", "the highest byte is on the left")
    word = d.row(figure, (180, y), ["70", "a3", "f8", "69"], d.tint(d.BLUE), pitch=48, name="`word`")
    paints = {i: d.solid(d.BLUE) if i == 2 else d.tint(d.BLUE) for i in range(4)}
    masked = d.row(figure, (180, y + 50), ["00", "03", "08", "09"], paints, pitch=48, name="`& 0x0f0f0f0f`")
    paints = {i: d.solid(d.BLUE) if i == 1 else d.tint(d.ORANGE) for i in range(4)}
    result = d.row(figure, (180, y + 108), ["43", "08", "00", "00"], paints, pitch=48, name="`__byte_perm`")
    d.links(figure, word, masked, [(i, i) for i in range(4)])
    d.links(figure, masked, result, [(2, 1)], d.solid(d.BLUE))
    d.brace(figure, result.box, "below", "the float 128 + 8")
    d.legend(figure, [(d.tint(d.ORANGE), "the magic number"), (d.solid(d.BLUE), "the nibble")])
    return figure


def diagonal() -> d.Figure:
    figure = d.Figure(
        "Row g of each factor is group g, so the product's diagonal has the groups' dot products"
    )
    y = d.heading(figure, "One `mma`", "a cell of a factor is a lane's 4 values")
    pitch = 15

    def on_diagonal(row: int, col: int) -> d.Paint:
        return d.solid(col) if row % 8 == col else d.QUIET

    a = d.matrix(figure, (70, y + 18), 16, 4, lambda row, _: d.tint(row % 8), pitch=pitch, name="weights")
    b = d.matrix(figure, (164, y + 18), 8, 4, lambda row, _: d.tint(row), pitch=pitch, name="`x`")
    d.matrix(figure, (262, y + 18), 16, 8, on_diagonal, pitch=pitch, name="`dots`")
    d.brace(figure, a[0:8, :], "before", "row\n`r`")
    d.brace(figure, a[8:16, :], "before", "row\n`r+1`")
    figure.text(b.box.before(17), "×")
    figure.text(b.box.after(19), "=")
    d.caption(
        figure, "A colour is a group, and its four lanes. Off the diagonal, weights meet another group's x."
    )
    return figure


def digits() -> d.Figure:
    figure = d.Figure(
        "Each value of x is four digits, and each digit of each group is a row of the second factor"
    )
    y = d.heading(figure, "A value of `x`", "its group's unit is 1/2^20")
    integer = round(3.140625 * 2**20)
    places = [(integer + 0x808080 >> 8 * i & 255) - (128 if i < 3 else 0) for i in range(4)]
    figure.text((d.LEFT + 46, y + 11), "3.140625 =")
    cells = d.row(figure, (130, y), places[::-1], lambda i: d.tint(3 - i), pitch=62)
    for i, worth in enumerate(["× 256^3", "× 256^2", "× 256", "units"]):
        d.beside(figure, cells[i], "below", worth)

    y = d.heading(figure, "One `mma`", "a cell of a factor is a lane's 8 values")
    pitch = 15

    def of_one_group(row: int, col: int) -> d.Paint:
        return d.solid(col // 2) if row % 2 == col % 2 else d.QUIET

    a = d.matrix(figure, (70, y + 18), 16, 4, label=lambda row, _: "AB"[row % 2], pitch=pitch, name="weights")
    b = d.matrix(
        figure,
        (164, y + 18),
        8,
        4,
        lambda row, _: d.tint(row // 2),
        lambda row, _: "AB"[row % 2],
        pitch=pitch,
        name="`digits`",
    )
    d.matrix(figure, (262, y + 18), 16, 8, of_one_group, pitch=pitch, name="`dots`")
    d.brace(figure, a[0:8, :], "before", "four\nrows")
    d.brace(figure, a[8:16, :], "before", "four\nmore")
    figure.text(b.box.before(17), "×")
    figure.text(b.box.after(19), "=")
    d.caption(
        figure, "A and B are the warp's two groups, and a colour is a digit. Half of the results are used."
    )
    return figure


FIGURES = [packing, wide, rows, magic_number, diagonal, digits]
