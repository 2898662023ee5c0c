"""Tables in random mixtures of forms are read exactly, or refused with a cause."""

import gzip
import re
from dataclasses import dataclass

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.errors import InputError
from identity_effects.files.vectors.reader import read_codes

SYMBOLS = ["cat", "dog", "é", "NA", "null", "007", "#", "#tag", "ice cream", "word", "-", "true"]
WRITTEN = {
    "real": {0.5: "0.5", -1.25: "-1.25", 3.0: "3.0", 0.001: "1e-03", 12.75: "12.75"},
    "count": {0: "0", 1: "1", 2: "2", 40: "40"},
    "sign": {1: "+", -1: "-", 0: "0"},
    "truth": {1: "TRUE", 0: "false"},
}
MEND = re.compile(r"(Set|set|Name|Put|Write|Complete|Remove|Use) \w+")


@dataclass
class Drawn:
    symbols: list[str]
    vectors: list[list[float]]
    rows: list[list[str]]
    names: list[str] | None
    is_faulty: bool


@st.composite
def tables(draw):
    symbols = ["oak", "elm", "fig", *draw(st.lists(st.sampled_from(SYMBOLS), unique=True))]
    symbols = draw(st.permutations([*symbols, "yew"]))
    kinds = draw(st.lists(st.sampled_from(list(WRITTEN)), min_size=2, max_size=5))
    vectors = [[draw(st.sampled_from(list(WRITTEN[kind]))) for kind in kinds] for _ in symbols]
    if "sign" in kinds:  # without any plus, a column of dashes is one of gaps
        vectors[-1][kinds.index("sign")] = 1
    columns = [
        (f"x{i}", [WRITTEN[kind][vector[i]] for vector in vectors]) for i, kind in enumerate(kinds)
    ]
    if is_faulty := draw(st.integers(0, 4)) == 4:
        row = draw(st.integers(0, len(symbols) - 1))
        mark = draw(st.sampled_from(["?", "NA", "n.a.", "#VALUE!"]))
        for _, cells in columns[: draw(st.integers(1, len(kinds)))]:
            cells[row] = mark
    corner = draw(st.sampled_from(["word", "Symbol", "segment", "animal"]))
    columns.insert(draw(st.sampled_from([0, 0, len(kinds)])), (corner, list(symbols)))
    if index := draw(st.sampled_from([None, None, "No", "X", "id", "Unnamed: 0", "rank"])):
        counter = [str(row + 1) for row in range(len(symbols))]
        columns.insert(draw(st.sampled_from([0, 1, len(columns)])), (index, counter))
    if remarks := draw(st.sampled_from([None, None, "remarks", "checked"])):
        choices = st.sampled_from(["fine", "see_2019", "odd, really"])
        columns.append((remarks, [draw(choices) for _ in symbols]))
    names, cells = zip(*columns, strict=True)
    rows = [list(row) for row in zip(*cells, strict=True)]
    return Drawn(symbols, vectors, rows, draw(st.sampled_from([names, names, None])), is_faulty)


@st.composite
def numbered_tables(draw):
    """The symbols are whole numbers, under no name that tells. A dimension holds fractions."""
    symbols = draw(st.lists(st.integers(10, 99).map(str), min_size=3, max_size=12, unique=True))
    kinds = draw(st.lists(st.sampled_from(["real", "count"]), max_size=3))
    vectors = [[0.5, *(draw(st.sampled_from(list(WRITTEN[k]))) for k in kinds)] for _ in symbols]
    names = draw(st.sampled_from([["x0", "x1", "x2", "x3"], ["size", "age", "speed", "mass"]]))
    columns = [
        (names[i], [WRITTEN[kind][vector[i]] for vector in vectors])
        for i, kind in enumerate(["real", *kinds])
    ]
    corner = draw(st.sampled_from(["animal", "y", "Unnamed: 0"]))
    columns.insert(draw(st.sampled_from([0, len(columns)])), (corner, symbols))
    if (index := draw(st.sampled_from([None, None, "", "X", "id"]))) is not None:
        start = draw(st.integers(0, 1))
        columns.insert(0, (index, [str(start + row) for row in range(len(symbols))]))
    if corner != "Unnamed: 0" and draw(st.integers(0, 3)) == 3:
        columns.append(("checked", ["fine"] * len(symbols)))
    names, cells = zip(*columns, strict=True)
    rows = [list(row) for row in zip(*cells, strict=True)]
    return Drawn(symbols, vectors, rows, draw(st.sampled_from([names, None])), False)


def write(draw, table, path):
    form = draw(st.sampled_from([",", ";", "\t", "|", " ", "workbook", "parquet"]))
    if form == "parquet":
        names = table.names or [f"c{i}" for i in range(len(table.rows[0]))]
        return pd.DataFrame(table.rows, columns=names).to_parquet(path)
    title = draw(st.sampled_from([[], [], [["Norms"]], [["Norms of 2024"], []], [["# by hand"]]]))
    rows = [*title, *([list(table.names)] if table.names else []), *table.rows]
    if form == "workbook":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        return book.save(path)

    def spell(cell):
        if form == ";" and re.fullmatch(r"-?\d+\.\d+", cell):
            return cell.replace(".", ",")
        return f'"{cell}"' if form == "," and "," in cell else cell

    if form == " ":
        rows = [[re.sub(", ", "_", cell) for cell in row] for row in rows]
    lines = [form.join(map(spell, row)) for row in rows]
    if table.names and draw(st.booleans()):
        lines[len(title)] = "# " + lines[len(title)]
    text = draw(st.sampled_from(["\n", "\r\n"])).join(lines)
    content = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return path.write_bytes(gzip.compress(content) if draw(st.booleans()) else content)


@pytest.mark.parametrize(("drawn", "least_read"), [(tables, 1 / 3), (numbered_tables, 1 / 10)])
def test_each_is_read_exactly_or_refused_with_a_cause(tmp_path, drawn, least_read):
    path, was_read = tmp_path / "table", []

    @settings(derandomize=True, deadline=None, max_examples=200)
    @given(drawn(), st.data())
    def check(table, data):
        write(data.draw, table, path)
        try:
            codes, _ = read_codes(path)
        except InputError as error:
            assert re.match(rf"{re.escape(str(path))}, (lines?|row) \d", str(error))
            assert MEND.search(str(error))
            was_read.append(False)
            return
        assert not table.is_faulty
        assert codes.symbols.tolist() == table.symbols
        np.testing.assert_array_equal(codes.vectors, table.vectors)
        was_read.append(True)

    check()
    assert np.mean(was_read) > least_read, "refusing everything would be too easy"
