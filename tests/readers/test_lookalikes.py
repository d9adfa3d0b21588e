"""Damaged puzzles that look like titles, comments or totals, and titles that look like puzzles."""

import pytest

from tests.readers.samples import A1, A2, A3, P1, P2, P3, nine, pairs_in, puzzles_in, read, text

pytestmark = pytest.mark.usefixtures("both_paths")

LINES = {
    "bare": "{0}",
    "rated": "7 {0} 3.4",
    "named": "From the Sunday paper: {0} # hard",
    "answer after": "{0} {1}",
    "answer before": "{1}:{0}",
    "table": "Ann,{0},{1}",
}


@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
@pytest.mark.parametrize("damaged", ["#NAME?", P2.replace(".", "o"), P2[:20]])
@pytest.mark.parametrize("place", range(3))
def test_a_damaged_puzzle_is_a_row_wherever_it_stands(line, damaged, place):
    content = [line.format(P1, A1), line.format(P3, A3)]
    content.insert(place, line.format(damaged, A2))
    expected = [P1, P3]
    expected.insert(place, None)
    assert puzzles_in(text(*content)) == expected


def test_a_first_line_of_spread_cells_that_is_cut_short_is_no_title():
    assert puzzles_in(text(" ".join(P1[:20]), " ".join(P2))) == [None, P2]


def test_a_spreadsheets_error_is_named():
    assert "a spreadsheet has put an error" in read(text(P1, "#NAME?"))[1].fault


@pytest.mark.parametrize("gap", " ,")
def test_a_hash_in_the_first_of_spread_cells_makes_no_comment(gap):
    lines = [gap.join(puzzle) for puzzle in (P1, "#" + P2[1:], P3)]
    assert puzzles_in(text(*lines, "# " + lines[0])) == [P1, None, P3]


@pytest.mark.parametrize("name", ["#hard", "Total recall", "Sum sudoku"])
def test_a_name_does_not_hide_a_damaged_row(name):
    content = text("name,puzzle", f"a,{P1}", f"{name},{P2[:80]}", f"b,{P3}", "Total,4.3E+80")
    assert puzzles_in(content) == [P1, None, P3]


def test_an_answer_with_a_stray_letter_is_still_the_answer():
    assert pairs_in(text(f"O{A1[1:]} {P1}", f"{A2} {P2}")) == [(P1, None), (P2, A2)]


def test_a_grid_with_unknown_blanks_is_not_nine_titles():
    grids = [text(*nine(puzzle)) for puzzle in (P1, P2.replace(".", "o"), P3)]
    assert puzzles_in(text(*grids)) == [P1, None, P3]


def test_a_number_in_a_rule_is_a_title():
    assert puzzles_in(text("====1====", *nine(P1), "~~~~2~~~~", *nine(P2))) == [P1, P2]


def test_a_lone_quote_in_a_grid_of_fields_is_no_blank():
    given = next(at for at, cell in enumerate(P2) if cell != ".")
    damaged = P2[:given] + '"' + P2[given + 1 :]
    grids = [text(*map(",".join, nine(puzzle))).replace(".", "") for puzzle in (P1, damaged, P3)]
    assert puzzles_in(text(*grids)) == [P1, None, P3]
