"""Each test runs a small kernel from its own copy of the package, with its own cache."""

import os
import shutil
from pathlib import Path

import pytest

import gridmill_solver
from gridmill_solver.solve import warm_up
from gridmill_solver.terms import SOLVERS
from tests.solver.samples import STRAGGLERS, output_of, start_python

KERNEL = """
from gridmill_solver.extra.helper import number
from gridmill_solver.jit import kernel

@kernel
def answer():
    return number()
"""

HELPER = """
from gridmill_solver.jit import inline

@inline
def number():
    return {}
"""

RUN = """
import sys
from gridmill_solver.kernels import Kernel, announcing

said = []
with announcing(lambda: said.append("announced")):
    said.append(Kernel("gridmill_solver.extra.entry:answer")())
print(*said, "compiled" if "numba" in sys.modules else "loaded")
"""


class Install:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache" / "gridmill"
        package = folder / "site" / "gridmill_solver"
        source = Path(gridmill_solver.__file__).parent
        shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
        (package / "extra").mkdir()
        (package / "extra" / "entry.py").write_text(KERNEL)
        self.helper = package / "extra" / "helper.py"
        self.helper.write_text(HELPER.format(1))
        (folder / "tmp").mkdir()

    def start(self, **environment):
        return start_python(
            RUN,
            PYTHONPATH=self.folder / "site",
            PYTHONDONTWRITEBYTECODE=1,
            XDG_CACHE_HOME=self.folder / "cache",
            TMPDIR=self.folder / "tmp",
            **environment,
        )

    def run(self, **environment):
        return output_of(self.start(**environment))


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_a_kernel_is_compiled_once_and_again_after_an_edit_to_a_function_that_it_calls(install):
    assert install.run() == "announced 1 compiled"
    assert install.run() == "1 loaded"
    install.helper.write_text(HELPER.format(2))
    assert install.run() == "announced 2 compiled"
    assert not list((install.folder / "site").rglob("__pycache__"))


def test_of_processes_that_start_together_only_one_compiles(install):
    processes = [install.start() for _ in range(3)]
    endings = sorted(output_of(process).removeprefix("announced ") for process in processes)
    assert endings == ["1 compiled", "1 loaded", "1 loaded"]


def test_code_for_one_cpu_is_not_served_to_another(install):
    install.run()
    assert install.run(NUMBA_CPU_NAME="generic") == "announced 1 compiled"


def test_a_home_that_cannot_be_written_to_falls_back_on_the_temporary_folder(install):
    install.cache.parent.touch()  # Permissions would not hold root back.
    assert install.run() == "announced 1 compiled"
    assert install.run() == "1 loaded"


def test_with_nowhere_to_write_the_kernel_still_runs(install):
    install.cache.parent.touch()
    (install.folder / "tmp" / f"gridmill-cache-{os.getuid()}").touch()
    assert install.run() == "announced 1 compiled"


def test_a_cache_that_others_can_write_to_is_not_trusted(install):
    install.run()
    install.cache.chmod(0o777)
    assert install.run() == "announced 1 compiled"


def test_a_damaged_file_is_replaced_and_folders_of_long_ago_are_dropped(install):
    install.run()
    (file,) = install.cache.glob("*/*answer-*")
    file.write_bytes(file.read_bytes()[:-100])
    old, recent = install.cache / "kernels-old", install.cache / "kernels-recent"
    old.mkdir()
    recent.mkdir()
    os.utime(old, (0, 0))
    assert install.run() == "announced 1 compiled"
    assert install.run() == "1 loaded"
    assert (old.exists(), recent.exists()) == (False, True)


WARM_THEN_SOLVE = """
import sys
from gridmill_solver import check, kernels
from gridmill_solver.solve import solve, warm_up
from gridmill_solver.text import from_strings

warm_up(sys.argv[1])
del kernels.Kernel._load
puzzles = from_strings(sys.argv[2:])
check.completes(puzzles, solve(puzzles, solver=sys.argv[1], max_guesses=5000).solutions)
check.clue_counts(puzzles)
print("numba" in sys.modules)
"""


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_cached_solver_needs_no_numba_and_after_a_warm_up_has_nothing_left_to_load(solver):
    warm_up(solver)
    assert output_of(start_python(WARM_THEN_SOLVE, solver, *STRAGGLERS)) == "False"
