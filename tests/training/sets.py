"""Small datasets whose families of puzzles are known from how they were made."""

from functools import cache

import gridmill
from tests.query.samples import UNSOLVABLE, disguised, puzzles

HEADER = ["id", "puzzle", "solution", "family", "source"]
CLEAN = 500


@cache
def family_rows():
    """400 families, of which the first 50 have three puzzles. Then a repeat, and doubtful rows."""
    first = puzzles(400, 11, clues=30)
    answers = gridmill.solve(first).strings()
    members = list(enumerate(first))
    for cut in (27, 54):
        fuller = [answers[n][:cut] + first[n][cut:] for n in range(50)]
        members += enumerate(disguised(fuller, cut))
    members.append((399, disguised(first[399:])[0]))
    solved = gridmill.solve([puzzle for _, puzzle in members]).strings()
    rows = [
        [puzzle, answer, family, "rare" if family % 10 == 0 else "usual"]
        for (family, puzzle), answer in zip(members, solved, strict=True)
    ]
    spare = puzzles(2, 12)
    rows += [
        ["." * 18 + answers[60][18:], answers[60], 60, "usual"],  # Its top rows can swap.
        [UNSOLVABLE, "", -1, "usual"],
        [first[0][:70], "", -1, "usual"],
        [spare[0], answers[0], -1, "usual"],
        [spare[1], "", -1, "usual"],
    ]
    return [[seq, *row] for seq, row in enumerate(rows, 1)]


def one_grid(count, seed):
    """Different puzzles, all with one solution in disguise."""
    [full] = gridmill.solve(puzzles(1, 13)).strings()
    holes = [{at, (at + seed) % 81, 80} for at in range(count)]
    return disguised(["".join("." if n in h else c for n, c in enumerate(full)) for h in holes])
