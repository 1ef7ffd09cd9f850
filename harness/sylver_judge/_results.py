"""The judge's JSON documents, with their keys as attributes."""

import json
from typing import Any, Dict, List, Optional


class Result(Dict[str, Any]):
    """A JSON object: `result.winner` is `result["winner"]`, at any depth."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError("no %r among %s" % (name, ", ".join(self))) from None

    def __dir__(self) -> List[str]:
        return [*super().__dir__(), *self]


parse = json.JSONDecoder(object_pairs_hook=Result).decode


class Solution(Result):
    """`outcome` is "P" if the player to move loses, "N" if they win, or "unknown"."""

    position: List[int]
    outcome: str
    winning_moves: List[int]
    complete: bool
    why: str
    max_move: Optional[int]
    states: int


class CheckResult(Result):
    """Each of `checks` has a `name`, a `status` of "pass", "warn" or "fail", and a `detail`."""

    bot: str
    passed: bool
    seed: int
    checks: List[Result]

    def __repr__(self) -> str:
        """A failed assertion and a notebook's cell show this, so it gives each cause once."""
        problems = (one for one in self.checks if one.status != "pass" and not one.same_as)
        causes = "".join("\n  %s: %s" % (one.name, one.detail) for one in problems)
        return "<%s %s>%s" % (self.bot, "passes" if self.passed else "does not pass", causes)


class GradeResult(Result):
    """Each of `results` has a `bot` and a `score`. `passed` is false if `pass_` was not met."""

    seed: int
    results: List[Result]
    similar: List[Result]
    passed: bool


class MoveResult(Result):
    """`wins` is None where the solver does not know. After a forfeit, `detail` says why."""

    move: Optional[int]
    legal: bool
    time: float
    wins: Optional[bool]
    better: Optional[int]
    detail: Optional[str]
    traceback: Optional[str]
    output: str


class TuneResult(Result):
    """Each of `results` has `params`, an `elo` and a `margin`. The best comes first."""

    bot: str
    rival: str
    seed: int
    proven: bool
    results: List[Result]


class Standings(Result):
    """Each of `standings` has a `bot`, a `rank`, `wins`, `losses` and an `elo`, best first."""

    games: int
    complete: bool
    standings: List[Result]


class Review(Result):
    """`bots` has each one's accuracy, and each of `games` has its `mistakes`."""

    bots: Dict[str, Result]
    games: List[Result]
