"""What the name of a field says about its role. Content decides first, and names break ties."""

import re
from functools import lru_cache

_PUZZLE = r"puzzles?|quiz(?:zes)?|questions?|problems?|givens|boards?|grids?|sudokus?|mission"
_ANSWER = r"solutions?|answers?|solved"
_ROLES = r"target|label|ideal|output|completion|response|assistant$|gpt$"
_exactly_puzzles = re.compile(rf"(?:.*\.)?(?:{_PUZZLE})").fullmatch
_exactly_answers = re.compile(rf"(?:.*\.)?(?:{_ANSWER})").fullmatch
_like_puzzles = re.compile(rf"{_PUZZLE}|unsolved|clues$|prompt|inputs?$|user$|human$").search
_like_answers = re.compile(rf"(?<!un)(?:{_ANSWER})|{_ROLES}").search


@lru_cache(maxsize=1024)
def for_puzzles(name: str) -> int:
    """Rate how strongly a name says that its field holds the puzzles, from 0 to 3."""
    name = name.strip().lower()
    score = 3 if name == "puzzle" else 2 if _exactly_puzzles(name) else bool(_like_puzzles(name))
    return 0 if _like_answers(name) else score


@lru_cache(maxsize=1024)
def for_answers(name: str) -> int:
    """Rate how strongly a name says that its field holds the answers, from 0 to 3."""
    name = name.strip().lower()
    return 3 if name == "solution" else 2 if _exactly_answers(name) else bool(_like_answers(name))
