"""The base of Gridmill's exceptions, here because every other package may import this one."""


class GridmillError(Exception):
    """An expected failure. Its message is one sentence, with the cause and the remedy."""

    exit_status = 1


class InputError(GridmillError, ValueError):
    """Bad usage, or input that cannot be read."""

    exit_status = 2


class Stopped(GridmillError):
    """The work was given up because its `Stop` flag was set."""
