"""Sylver Coinage's rules, solver and referee, from Python.

Every answer comes from the `sylver-judge` binary that was installed with this package.
`sylver_judge.env` has environments for training.

>>> Game([4, 5]).remaining
[1, 2, 3, 6, 7, 11]
>>> solve([4, 5]).winning_moves
[11]
"""

from ._commands import check, grade, match, move, report, review, tournament, tune
from ._errors import Error, IllegalMove, InputError, JudgeError
from ._game import Game, solve
from ._openings import openings
from ._records import GameRecord, MatchResult
from ._results import (
    CheckResult,
    GradeResult,
    MoveResult,
    Result,
    Review,
    Solution,
    Standings,
    TuneResult,
)

__all__ = [
    "CheckResult",
    "Error",
    "Game",
    "GameRecord",
    "GradeResult",
    "IllegalMove",
    "InputError",
    "JudgeError",
    "MatchResult",
    "MoveResult",
    "Result",
    "Review",
    "Solution",
    "Standings",
    "TuneResult",
    "check",
    "grade",
    "match",
    "move",
    "openings",
    "report",
    "review",
    "solve",
    "tournament",
    "tune",
]
