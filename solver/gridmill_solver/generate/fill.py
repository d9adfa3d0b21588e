"""All the rows of an order, in order and with no solution twice, made on several threads.

A row takes its first attempt that fits and whose solution no lower row has. Threads make blocks
of rows as if there were no others, and the rare row that repeats a lower one is made again.
"""

import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np

from gridmill_solver.arrays import Stop
from gridmill_solver.generate.fingerprints import Taken
from gridmill_solver.generate.order import Order
from gridmill_solver.generate.rows import MOST_AT_ONCE, Maker, Rows

FIRST_BLOCK = 32
BLOCK_SECONDS, LAST_BLOCK_SECONDS = 0.5, 0.05
BLOCKS_AHEAD = 4
"""For each thread, so that one slow block does not keep the others waiting."""
REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Headway:
    """How far an order has come."""

    total: int
    done: int
    tried: int
    """The attempts that it took."""
    seconds: float


def fill(
    order: Order,
    bank: Taken | None = None,
    *,
    rated: bool = False,
    threads: int = 1,
    on_progress: Callable[[Headway], None] | None = None,
    on_compile: Callable[[], None] | None = None,
) -> Generator[Rows, None, None]:
    """Blocks of rows. Closing the iterator, or an exception in it, stops the threads."""
    maker, taken, stop = Maker(order, bank, rated=rated), Taken(), Stop()
    maker.warm_up(on_compile)
    began, given_out = time.monotonic(), 0
    blocks: deque[Future[Rows]] = deque()

    def result(future: Future[Rows]) -> Rows:
        while True:
            if on_progress:
                done = min(maker.found, order.count)
                on_progress(Headway(order.count, done, maker.tried, time.monotonic() - began))
            if wait([future], REPORT_SECONDS).done:
                return future.result()

    with ThreadPoolExecutor(threads) as pool, ThreadPoolExecutor(1) as aside:
        try:
            while blocks or given_out < order.count:
                while len(blocks) < BLOCKS_AHEAD * threads and (left := order.count - given_out):
                    pace = maker.found / (time.monotonic() - began) / threads
                    size = _block_size(pace, left, threads)
                    numbers = np.arange(given_out + 1, given_out + size + 1)
                    blocks.append(pool.submit(maker.make, numbers, stop))
                    given_out += size
                rows = result(blocks.popleft())
                yield result(aside.submit(without_repeats, rows, taken, maker, stop))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _block_size(pace: float, left: int, threads: int) -> int:
    """Blocks shrink toward the end, so that threads finish together. `pace` is a thread's."""
    usual = min(max(pace * BLOCK_SECONDS, FIRST_BLOCK), MOST_AT_ONCE)
    share = max(left / threads / 2, pace * LAST_BLOCK_SECONDS, 1)
    return int(min(usual, share, left))


def without_repeats(rows: Rows, taken: Taken, maker: Maker, stop: Stop) -> Rows:
    """Move each row on while `taken` or an earlier row has its solution, and add them all."""
    while True:
        repeats = taken.holds(rows.prints)
        ranks = np.argsort(rows.prints, kind="stable")
        repeats[ranks[1:][np.diff(rows.prints[ranks]) == 0]] = True
        if not len(places := np.flatnonzero(repeats)):
            taken.add(rows.prints)
            return rows
        rows.put(places, maker.make(rows.numbers[places], stop, rows.attempts[places] + 1))
