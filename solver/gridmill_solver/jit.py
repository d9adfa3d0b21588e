"""The project's Numba decorators. Their code holds no GIL, checks no bounds and makes no arrays.

    kernel   called from Python, and cached on disk
    routine  called from compiled code
    inline   called from compiled code, and copied into each caller

Numba compiles a kernel again for each new set of argument types, and a read-only array is another
type than a writable one. So pass every input through `read_only`.
"""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numpy.typing import NDArray

from gridmill_solver.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item", bound=np.generic)

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_INNER = {**_OPTIONS, "no_cpython_wrapper": True}

_listeners: ContextVar[list[Callable[[], None]] | None] = ContextVar("listeners", default=None)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, targetoptions={**_OPTIONS, "nopython": True})
        self._cache = KernelCache(function)

    def compile(self, signature: Any) -> Any:
        if self._cache.holds(signature):
            return super().compile(signature)
        if listeners := _listeners.get():
            listeners.pop()()
        # Numba's lock comes first, as it does when one kernel's compilation reaches another.
        with global_compiler_lock, self._cache.writing():
            return super().compile(signature)


def kernel(function: Function) -> Function:
    return cast(Function, _Kernel(function))


def routine(function: Function) -> Function:
    # Left unsaid, `forceinline` would be inherited from the first caller.
    return cast(Function, numba.njit(forceinline=False, **_INNER)(function))


def inline(function: Function) -> Function:
    return cast(Function, numba.njit(forceinline=True, **_INNER)(function))


@contextlib.contextmanager
def announcing(on_compile: Callable[[], None] | None) -> Iterator[None]:
    """Call `on_compile` once, if a kernel that this block uses is not in the cache.

    With None, a listener of an outer block stays.
    """
    token = _listeners.set([on_compile] if on_compile else _listeners.get())
    try:
        yield
    finally:
        _listeners.reset(token)


def read_only(array: NDArray[Item]) -> NDArray[Item]:
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
