import numpy as np
import pytest

from gridmill_solver.errors import InputError
from gridmill_solver.generate import generate
from gridmill_solver.solve import solve
from gridmill_solver.terms import DEFAULT_CLUES, FEWEST_CLUES, Status
from gridmill_solver.text import to_strings
from tests.solver.samples import unique_puzzles


@pytest.mark.parametrize(
    ("count", "clues"), [(1, FEWEST_CLUES), (30, 24), (600, None), (100, 70), (3, 81)]
)
def test_each_puzzle_has_the_clues_asked_for_and_one_solution_by_the_other_solver(count, clues):
    puzzles = unique_puzzles(count, clues)
    assert np.count_nonzero(puzzles, axis=1).tolist() == [clues or DEFAULT_CLUES] * count
    assert (solve(puzzles, solver="backtrack").status == Status.unique).all()


def test_a_seed_fixes_the_puzzles_on_every_machine_whatever_the_count():
    puzzles = unique_puzzles(700, 30, seed=7)
    last = "3......41.71.54...9....3.5......9..5...8...62.183..9..1.3..6.2.2.6...1.7.9..3.5.."
    assert to_strings(puzzles)[-1] == last
    assert (unique_puzzles(5, 30, seed=7) == puzzles[:5]).all()


def test_without_a_seed_the_puzzles_are_new_each_time():
    assert (unique_puzzles(1, 30, seed=None) != unique_puzzles(1, 30, seed=None)).any()


def test_the_solutions_are_not_symmetries_of_a_few_grids():
    # A symmetry keeps the number of rectangles whose corners hold two digits crosswise.
    boards = solve(unique_puzzles(500, 30)).solutions.reshape(-1, 9, 9)
    crosswise = boards[:, :, None, :, None] == boards[:, None, :, None, :]
    crosswise &= crosswise.swapaxes(3, 4)
    assert len(set(crosswise.sum(axis=(1, 2, 3, 4)))) > 15
    assert len(np.unique(boards, axis=0)) == 500


def test_every_cell_and_digit_is_given_about_as_often_as_any_other():
    puzzles = unique_puzzles(5000, 30)
    assert np.allclose((puzzles != 0).mean(axis=0), 30 / 81, atol=0.03)
    assert np.allclose(np.bincount(puzzles.ravel())[1:] / 5000, 30 / 9, atol=0.1)


def test_a_count_of_nought_gives_nothing():
    assert list(generate(0)) == []


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (1, {"clues": FEWEST_CLUES - 1}, "too rare"),
        (1, {"clues": 82}, "do not exist"),
        (1, {"seed": -1}, "seed"),
        (-1, {}, "count"),
    ],
)
def test_what_cannot_be_generated_is_refused_at_once(count, options, message):
    with pytest.raises(InputError, match=message):
        generate(count, **options)
