"""Sudoku Explainer's loop: take the first technique that offers a step, and start again."""

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.jit import kernel
from gridmill_solver.native import TURN_NS, WALL_CLOCK, clock_ns
from gridmill_solver.rating import rules
from gridmill_solver.rating.chains.memo import forget
from gridmill_solver.rating.chains.search import find_chain, recall
from gridmill_solver.rating.compiler.memory import (
    Int8,
    Int16,
    Row,
    address_of,
    as_bytes,
    as_int16,
    table,
)
from gridmill_solver.rating.compiler.parts import inline_part, part
from gridmill_solver.rating.compiler.vectors import bits
from gridmill_solver.rating.findings import NO_KEY, NOTHING, Report, sort
from gridmill_solver.rating.geometry import ALL_DIGITS, EVERYWHERE, NOWHERE
from gridmill_solver.rating.grid import Grid, place, refresh, start
from gridmill_solver.rating.patterns.aligned import find_aligned_pair, find_aligned_triplet
from gridmill_solver.rating.patterns.bug import find_bug
from gridmill_solver.rating.patterns.fish import find_fish
from gridmill_solver.rating.patterns.locking import find_direct_locked, find_locked
from gridmill_solver.rating.patterns.sets import find_direct_hidden, find_hidden, find_naked
from gridmill_solver.rating.patterns.singles import find_single, place_singles
from gridmill_solver.rating.patterns.strong_links import find_strong_links
from gridmill_solver.rating.patterns.unique_loops import find_unique_loop
from gridmill_solver.rating.patterns.wings import find_large_wing, find_small_wing
from gridmill_solver.rating.rules import LAST_PLAN, LOWEST, PLANS, RULES, TECHNIQUE
from gridmill_solver.rating.terms import SCALES, UNKNOWN
from gridmill_solver.rating.work import Work, as_work, poll

RATE, FIRST_STEP, NEXT_STEP, RECALL = range(4)
"""The tasks of `run`."""

RATING, PEARL, DIAMOND, HARDEST, BOUNDED = range(5)
"""The rows of its results."""

_SE = SCALES.index("se")
_SINGLE, _LOCKED, _DIRECT_LOCKED, _NAKED, _HIDDEN, _DIRECT_HIDDEN, _FISH, _OTHER = range(8)
_FAMILIES = {
    _SINGLE: (rules.FULL_HOUSE, rules.BOX_SINGLE, rules.LINE_SINGLE, rules.NAKED_SINGLE),
    _LOCKED: (rules.POINTING, rules.CLAIMING),
    _DIRECT_LOCKED: (rules.DIRECT_POINTING, rules.DIRECT_CLAIMING),
    _NAKED: (rules.NAKED_PAIR, rules.NAKED_TRIPLE, rules.NAKED_QUAD),
    _HIDDEN: (rules.HIDDEN_PAIR, rules.HIDDEN_TRIPLE, rules.HIDDEN_QUAD),
    _DIRECT_HIDDEN: (rules.DIRECT_HIDDEN_PAIR, rules.DIRECT_HIDDEN_TRIPLE),
    _FISH: (rules.X_WING, rules.SWORDFISH, rules.JELLYFISH),
}
_PLACE = {rule: (f, 2 + n) for f, members in _FAMILIES.items() for n, rule in enumerate(members)}
_FAMILY = table((_PLACE.get(rule, (_OTHER, 0))[0] for rule in range(RULES)), 8)
_SIZE = table((_PLACE.get(rule, (_OTHER, 0))[1] for rule in range(RULES)), 8)


@kernel
def run(
    memory: NDArray[np.uint8],
    flag: NDArray[np.uint8],
    task: int,
    scale: int,
    puzzles: NDArray[np.uint8],
    results: NDArray[np.int16],
    limit_or_rule: int,
    signature: int,
) -> int:
    """The rater's only kernel, so that it is compiled only once."""
    work = as_work(memory)
    work.flag_address, work.scale = address_of(flag), scale
    work.turn_ends = clock_ns(WALL_CLOCK) + TURN_NS
    return _do(
        work, task, as_bytes(puzzles), len(puzzles), as_int16(results), limit_or_rule, signature
    )


@part
def _do(
    work: Work,
    task: int,
    puzzles: Row[Int8],
    count: int,
    results: Row[Int16],
    limit_or_rule: int,
    signature: int,
) -> int:
    for depth in range(3):
        work.frames[depth].depth = depth
    grid = work.frames[0].grid
    if task == RECALL:
        refresh(grid)
        return recall(work, limit_or_rule, signature)
    if task == RATE:
        for index in range(count):
            if index & 63 == 0:
                poll(work)
            _start(work, puzzles + 81 * index)
            _rate(work, limit_or_rule, results + index, count)
        return count
    if task == FIRST_STEP:
        _start(work, puzzles)
    else:
        _apply(grid, work.report)
    return _next_step(work)


@part
def _start(work: Work, puzzle: Row[Int8]) -> None:
    start(work.frames[0].grid, puzzle, work.givens)
    work.matrices.count = 0
    forget(work.memo)
    for digit in range(18):
        work.without_aligned[digit] = EVERYWHERE


@inline_part
def _plan(work: Work, reached: int) -> Row[Int8]:
    return PLANS + RULES * ((LAST_PLAN + 1) * work.scale + min(reached, LAST_PLAN))


@part
def _rate(work: Work, limit: int, results: Row[Int16], stride: int) -> None:
    """Where the order of steps cannot matter, all that a technique finds are taken at once."""
    grid, report = work.frames[0].grid, work.report
    rating, pearl, diamond, hardest = 0, UNKNOWN, UNKNOWN, rules.NONE
    exhausted = rules.NONE  # No single up to this rule is left.
    plan, turn = _plan(work, 0), 0
    while grid.empty and rating <= limit:
        rule = plan[turn]
        turn += 1
        if LOWEST[rule] > limit or rule == rules.BEYOND:
            rating, hardest = LOWEST[rule], rule
            break
        if _FAMILY[rule] == _SINGLE:
            if rule <= exhausted:
                continue
            exhausted, step, placed = rule, LOWEST[rule], True
            if not place_singles(grid, rule):
                continue
        else:
            if not _find(work, report, rule):
                continue
            exhausted, step, rule = rules.NONE, report.rating, report.rule
            placed = report.findings[0].placed != NOTHING
            _apply(grid, report)
        if step > rating:
            rating, hardest = step, rule
        if diamond == UNKNOWN:
            diamond = rating
        if placed and pearl == UNKNOWN:
            pearl = rating
        plan, turn = _plan(work, rating), 0
    results[RATING * stride], results[HARDEST * stride] = rating, TECHNIQUE[hardest]
    results[BOUNDED * stride] = bounded = rating > limit
    results[PEARL * stride] = pearl if bounded or pearl != UNKNOWN else rating
    results[DIAMOND * stride] = diamond if bounded or diamond != UNKNOWN else rating


@part
def _next_step(work: Work) -> int:
    """Leave exactly one step in the report, and give its rule: NONE if the grid is full."""
    grid, report, plan, turn = work.frames[0].grid, work.report, _plan(work, 0), 0
    poll(work)
    if not grid.empty:
        return rules.NONE
    refresh(grid)
    while not _find(work, report, plan[turn]):
        turn += 1
        if plan[turn] == rules.BEYOND:
            return rules.BEYOND
    if _FAMILY[report.rule] != _OTHER:
        sort(report)
        chosen, kept = report.findings[report.order[0]], report.findings[0]
        kept.victims, kept.lost, kept.placed = chosen.victims, chosen.lost, chosen.placed
        kept.cells, kept.digits = chosen.cells, chosen.digits
        kept.bases, kept.covers = chosen.bases, chosen.covers
        report.count = 1
    return report.rule


@part
def _apply(grid: Grid, report: Report) -> None:
    for index in range(report.count):
        finding = report.findings[index]
        if finding.placed != NOTHING:
            place(grid, finding.placed)
        for digit in bits(finding.lost):
            grid.places[digit] &= ~finding.victims


@part
def _find(work: Work, report: Report, rule: int) -> bool:
    grid, family, size = work.frames[0].grid, _FAMILY[rule], _SIZE[rule]
    report.count, report.rule, report.rating, report.key = 0, rule, LOWEST[rule], NO_KEY
    if family == _SINGLE:
        find_single(grid, report, rule)
    elif family == _LOCKED:
        find_locked(grid, report, True, rule == rules.CLAIMING, ALL_DIGITS)
    elif family == _DIRECT_LOCKED:
        find_direct_locked(grid, report, rule == rules.DIRECT_POINTING)
    else:
        refresh(grid)
        changed = grid.changed[rule]
        if family == _NAKED:
            find_naked(grid, work.matrices, report, size, changed)
        elif family == _HIDDEN:
            find_hidden(grid, work.matrices, report, size, changed)
        elif family == _DIRECT_HIDDEN:
            find_direct_hidden(grid, work.matrices, report, size, changed)
        elif family == _FISH:
            find_fish(grid, work.matrices, report, size, changed >> 32)
        else:
            _find_other(work, grid, report, rule)
        if not report.count:
            grid.changed[rule] = 0
    return report.count > 0


@inline_part
def _find_other(work: Work, grid: Grid, report: Report, rule: int) -> None:
    if rule == rules.XY_WING or rule == rules.XYZ_WING:
        find_small_wing(grid, report, rule == rules.XYZ_WING)
    elif rule == rules.TWO_STRONG_LINKS or rule == rules.THREE_STRONG_LINKS:
        links = 2 if rule == rules.TWO_STRONG_LINKS else 3
        find_strong_links(grid, work.ends, report, links, grid.changed[rule] >> 32)
    elif rule == rules.WXYZ_WING or rule == rules.VWXYZ_WING:
        find_large_wing(grid, work.matrices, report, 4 if rule == rules.WXYZ_WING else 5)
    elif rule == rules.UNIQUE_RECTANGLE:
        find_unique_loop(grid, work.path, report)
    elif rule == rules.BUG:
        find_bug(grid, work.surplus, report)
    elif rule == rules.ALIGNED_PAIR or rule == rules.ALIGNED_TRIPLET:
        without, changed = work.without_aligned + 9 * (rule == rules.ALIGNED_TRIPLET), NOWHERE
        for digit in range(9):
            changed |= without[digit] ^ grid.places[digit]
        if rule == rules.ALIGNED_PAIR:
            find_aligned_pair(grid, report, changed)
        else:
            find_aligned_triplet(grid, report, changed, work.scale == _SE)
        for digit in range(9 * (report.count == 0)):
            without[digit] = grid.places[digit]
    else:
        find_chain(work, report, rule)
