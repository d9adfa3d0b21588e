"""Values that are only lower bounds, as a pass stopped at its limit."""

import re

import pytest

from gridmill import InputError, JobOptions, Selection
from tests.support.samples import PUZZLE


def test_a_capped_count_does_not_pass_for_exact(sqlite_site):
    mill = sqlite_site.mill
    mill.run([PUZZLE, PUZZLE, "." * 81], options=JobOptions(analyze="count", count_limit=5))
    for undecided in (Selection(min_solutions=6), Selection(max_solutions=5)):
        with pytest.raises(InputError, match="analyze 1 --analyze count --count-limit 6`"):
            mill.results(1, undecided)
    for decided, seqs in ((Selection(min_solutions=5), [3]), (Selection(max_solutions=4), [1, 2])):
        assert mill.results(1, decided).read_all()["seq"].to_pylist() == seqs
    shown = sqlite_site.cli("stats", 1).stdout
    assert re.search(r"Solutions\n +median +1\n +99th percentile +4.9\+\n +maximum +5\+\n", shown)
