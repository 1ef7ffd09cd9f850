"""Games that were judged. In a notebook they show themselves as replays."""

from typing import Dict, List, Optional

from ._notebook import replay
from ._results import Result

_MOST_GAMES_SHOWN = 20


class GameRecord(Result):
    """One game. `bots` says who played, in seat order, and what they printed."""

    id: int
    first: str
    second: str
    opening: List[int]
    moves: List[int]
    times: List[float]
    winner: Optional[str]
    reason: str
    detail: str
    bots: List[Result]

    def _repr_html_(self) -> str:
        summary = "%s against %s: %s." % (self.first, self.second, self.detail)
        return replay(summary, {"show_games": [self]})


class MatchResult(Result):
    """`winner` is None on a tie. `passed` is false if `min_score` or `sprt` was not met."""

    winner: Optional[str]
    score: Dict[str, int]
    seed: int
    games: List[GameRecord]
    elo: Result
    deterministic: bool
    deciding_seat: Optional[int]
    passed: bool

    def _repr_html_(self) -> str:
        summary = "Games won: %s." % ", ".join("%s %d" % pair for pair in self.score.items())
        if len(self.games) > _MOST_GAMES_SHOWN:
            summary += " The first %d are below. For any other, show .games[n]." % _MOST_GAMES_SHOWN
        return replay(summary, {"show_games": self.games[:_MOST_GAMES_SHOWN]})
