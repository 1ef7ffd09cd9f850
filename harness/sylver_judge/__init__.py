"""Sylver Coinage's rules, solver and referee, from Python.

Every answer comes from the `sylver-judge` binary that was installed with this package.

>>> Game([4, 5]).remaining
[1, 2, 3, 6, 7, 11]
>>> solve([4, 5]).winning_moves
[11]
"""

from ._commands import check, grade, match, move
from ._errors import Error, IllegalMove, InputError, JudgeError
from ._game import Game, solve
from ._results import CheckResult, GradeResult, MatchResult, MoveResult, Result, Solution

__all__ = [
    "CheckResult",
    "Error",
    "Game",
    "GradeResult",
    "IllegalMove",
    "InputError",
    "JudgeError",
    "MatchResult",
    "MoveResult",
    "Result",
    "Solution",
    "check",
    "grade",
    "match",
    "move",
    "solve",
]
