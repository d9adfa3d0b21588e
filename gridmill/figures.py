"""How the terminal and the dashboard word a figure."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridmill_models.queries.spread import Bar

TITLES = {
    "clues": "Clues",
    "guesses": "Guesses",
    "solve_ns": "Solve time",
    "solution_count": "Solutions",
}
"""The columns that have a spread."""


def nanoseconds(value: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if value >= 0.9995 * size:
            return (
                f"{value / size:,.0f} {unit}"
                if value >= 100 * size
                else f"{value / size:.3g} {unit}"
            )
    return f"{value:.0f} ns"


def figure(column: str, value: float) -> str:
    return nanoseconds(value) if column == "solve_ns" else f"{value:,.1f}".removesuffix(".0")


def span(column: str, bar: "Bar") -> str:
    if column == "solve_ns":
        return f"{nanoseconds(bar.low)} – {nanoseconds(bar.high + 1)}"
    return f"{bar.low:,}" if bar.low == bar.high else f"{bar.low:,} – {bar.high:,}"
