"""`generate`: new puzzles, to order."""

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from gridmill.cli.options import given, open_reader, settings, workers_option
from gridmill.cli.output import Output, output_options
from gridmill.cli.progress import Display
from gridmill.cli.terminal import say
from gridmill.export.formats import choose_format
from gridmill.wording import duration
from gridmill_solver.analyses.terms import GRADES
from gridmill_solver.generate.terms import DEFAULT_CLUES, SYMMETRIES
from gridmill_solver.rating.terms import DEFAULT_SCALE, LEVELS, SCALES, TECHNIQUES
from gridmill_solver.terms import COMPILING

if TYPE_CHECKING:
    from gridmill_solver.generate.fill import Headway
    from gridmill_solver.generate.fingerprints import Taken

FIRST_REPORT_SECONDS = 1
_WITHOUT_RATINGS = ("lines", "npy", "npz")


@click.command()
@click.argument("count", type=click.IntRange(1))
@click.option("--level", type=click.Choice(LEVELS))
@click.option("--rating", metavar="LOW-HIGH", help="Such as 3.0-4.5, or one rating.")
@click.option(
    "--technique",
    type=click.Choice(TECHNIQUES),
    metavar="NAME",
    help="That of the hardest step, such as x_wing.",
)
@click.option("--scale", type=click.Choice(SCALES), default=DEFAULT_SCALE, show_default=True)
@click.option("--grade", type=click.Choice(GRADES), metavar="GRADE", help=", ".join(GRADES) + ".")
@click.option(
    "--clues",
    metavar="N|LOW-HIGH",
    help=f"Givens each.  [default: what suits the difficulty, or {DEFAULT_CLUES}]",
)
@click.option("--minimal", is_flag=True, help="No given, or symmetric group of them, can go.")
@click.option(
    "--symmetry", type=click.Choice(SYMMETRIES), metavar="NAME", help=", ".join(SYMMETRIES) + "."
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    metavar="S",
    help="The same seed and options, the same puzzles.  [default: drawn and shown]",
)
@click.option("--not-in", multiple=True, metavar="JOB", help="Share no solution with this job.")
@workers_option
@output_options
@settings(broker=True)
def generate(
    count: int, not_in: tuple[str, ...], workers: int | None, output: Output, **options: Any
) -> None:
    """Make new puzzles, each with one solution that no other has.

    They are printed a puzzle a line. Formats that have fields also get solutions and ratings.
    """
    from gridmill.export.generated import generated_sheet
    from gridmill.export.targets import check_target
    from gridmill.export.writing import write_sheet
    from gridmill.ordering import made_here
    from gridmill_solver.generate.order import Order

    order, output = Order(count, **options), output.or_else("lines")
    if output.path:
        check_target(output.path, output.format, db=given("db"), rows=count)
    target, bank = output.target, _bank(not_in)
    if options["seed"] is None:
        say(f"The seed is {order.seed}.")
    rated = choose_format(output.path, output.format) not in _WITHOUT_RATINGS
    among_puzzles = not output.path and sys.stdout.isatty()
    with Display(0, bar=not among_puzzles) as display:

        def report(headway: "Headway") -> None:
            if headway.seconds >= FIRST_REPORT_SECONDS:
                display.show("generate", headway.done, headway.total, _figures(headway))

        blocks = made_here(order, bank, workers, report, lambda: say(COMPILING), rated=rated)
        with closing(blocks):
            sheet = generated_sheet(blocks, rated=rated)
            written = write_sheet(
                sheet, target, output.format, verbatim=output.verbatim, digits=output.digits
            )
    output.confirm(written)


def _bank(jobs: tuple[str, ...]) -> "Taken":
    from gridmill_solver.generate.fingerprints import Taken

    if not jobs:
        return Taken()
    from gridmill_models.queries.banks import read_bank

    reader = open_reader()
    return read_bank(reader.database, [reader.status(job) for job in jobs])


def _figures(headway: "Headway") -> str:
    total, done, tried = headway.total, headway.done, headway.tried
    if not done:
        return f"0 of {total:,}, no fit in {tried:,} attempts"
    left = duration(headway.seconds * (total - done) / done)
    return f"{done:,} of {total:,}, {tried / done:,.1f} attempts each, {left} left"
