"""The Gymnasium environment, in which the caller plays one side and an opponent the other."""

from typing import Any, Dict, List, Optional, Tuple

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from .._commands import Bot
from .._errors import InputError
from .._openings import Openings
from .._process import log
from ._opponents import Forfeit, opponent_for
from ._table import DEFAULT_CAP, Flags, Table, checked_render_mode, draw_seed

_ID, _ENTRY_POINT = "SylverCoinage-v0", "sylver_judge.env:SylverEnv"
_MOST_FALSE_STARTS = 100
# An opponent that has never made a move is given fewer chances, since each may take a whole clock.
_MOST_FIRST_FORFEITS = 3
Info = Dict[str, Any]


class SylverEnv(gymnasium.Env[Flags, Any]):
    """A step is the agent's move and the opponent's reply. A win gives 1, and a loss -1.

    `agent_first` is drawn for each game unless it is given. Further keywords are flags of `match`
    for the opponent, such as `clock`, `param`, `python` and `keep_alive`.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 2}

    def __init__(
        self,
        opponent: Bot = "@random_mover",
        *,
        max_move: int = DEFAULT_CAP,
        openings: Optional[Openings] = None,
        agent_first: Optional[bool] = None,
        seed: Optional[int] = None,
        verdicts: bool = False,
        render_mode: Optional[str] = None,
        **flags: Any,
    ) -> None:
        self._table = Table(max_move, openings, verdicts)
        self._opponent = opponent_for(opponent, self._table, flags)
        self._agent_first = agent_first
        self._forfeits, self._has_replied = 0, False
        super().reset(seed=seed)
        self.render_mode = checked_render_mode(render_mode)
        self.action_space = spaces.Discrete(self._table.max_move + 1)
        self.observation_space = self._table.flags_space()

    @property
    def moves(self) -> List[int]:
        """The moves so far, the opening included."""
        return self._table.moves[:]

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, under the name that sb3-contrib's MaskablePPO looks for."""
        return self._table.flags().view(np.bool_)

    def reset(
        self, *, seed: Optional[int] = None, options: Optional[Dict[str, Any]] = None
    ) -> Tuple[Flags, Info]:
        """`options={"opening": [4, 5]}` starts this game from that position."""
        super().reset(seed=seed)
        for _ in range(_MOST_FALSE_STARTS):
            info: Info = {}
            self._table.start(self.np_random, options)
            is_first = self.np_random.random() < 0.5
            if self._agent_first is not None:
                is_first = bool(self._agent_first)
            self._opponent.start(draw_seed(self.np_random), is_first)
            if not is_first:
                self._let_opponent_move(info)
            # An episode cannot be over before the agent has moved.
            if not self._table.is_over:
                return self._observe(info), info
            if not self._has_replied and self._forfeits >= _MOST_FIRST_FORFEITS:
                break
        cause = info.get("forfeit", "the opponent's first move ends the game")
        raise InputError("every game ends before the agent's first move: %s" % cause)

    def step(self, action: Any) -> Tuple[Flags, float, bool, bool, Info]:
        info: Info = {}
        reward = self._table.play(action, info)
        if not self._table.is_over:
            reward -= self._let_opponent_move(info)
        return self._observe(info), reward, self._table.is_over, False, info

    def _let_opponent_move(self, info: Info) -> float:
        """Gives the opponent's reward."""
        try:
            number = info["opponent_move"] = self._opponent.move()
        except BaseException as error:
            self._table.is_over = True
            if not isinstance(error, Forfeit):
                raise
            info["forfeit"] = error.why
            if not self._forfeits:
                log.warning("the opponent is forfeiting games: %s", error)
            self._forfeits += 1
            return -1.0
        self._has_replied = True
        return self._table.play(number, info, "opponent_")

    def _observe(self, info: Info) -> Flags:
        flags = self._table.flags()
        info["action_mask"] = flags.copy()
        if self.render_mode == "human":
            self.render()
        return flags

    def render(self) -> Any:
        return self._table.render(self.render_mode)

    def close(self) -> None:
        """Ends the opponent's process. The next `reset` would start another."""
        self._table.is_over = True
        self._opponent.close()


def gym_env(opponent: Bot = "@random_mover", **options: Any) -> SylverEnv:
    """Makes a `SylverEnv` with no wrappers. `gymnasium.make("SylverCoinage-v0")` adds the usual."""
    env = SylverEnv(opponent, **options)
    env.spec = EnvSpec(_ID, _ENTRY_POINT, kwargs={"opponent": opponent, **options})
    return env


gymnasium.register(_ID, _ENTRY_POINT)
