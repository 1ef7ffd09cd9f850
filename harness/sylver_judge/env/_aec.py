"""The PettingZoo environment, in which the caller plays both sides."""

from typing import Any, Dict, List, Mapping, Optional

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from .._errors import InputError
from .._openings import Openings
from ._table import DEFAULT_CAP, Flags, Table, checked_render_mode

_OTHER = {"player_0": "player_1", "player_1": "player_0"}


class SylverAECEnv(AECEnv):  # type: ignore[misc]
    """`player_0` makes the first move after the opening. The winner gets 1, and the loser -1."""

    metadata = {
        "name": "sylver_coinage_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        *,
        max_move: int = DEFAULT_CAP,
        openings: Optional[Openings] = None,
        seed: Optional[int] = None,
        verdicts: bool = False,
        render_mode: Optional[str] = None,
    ) -> None:
        super().__init__()
        self._table = table = Table(max_move, openings, verdicts)
        self._generator = np.random.default_rng(seed)
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = list(_OTHER)
        self.agents: List[str] = []
        self.action_spaces = {agent: spaces.Discrete(table.max_move + 1) for agent in _OTHER}
        self.observation_spaces = {
            agent: spaces.Dict(observation=table.flags_space(), action_mask=table.flags_space())
            for agent in _OTHER
        }

    @property
    def moves(self) -> List[int]:
        """The moves so far, the opening included."""
        return self._table.moves[:]

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(
        self, seed: Optional[int] = None, options: Optional[Mapping[str, Any]] = None
    ) -> None:
        """`options={"opening": [4, 5]}` starts this game from that position."""
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        self._table.start(self._generator, options)
        self.agents, self.agent_selection = list(_OTHER), "player_0"
        self.rewards = dict.fromkeys(_OTHER, 0.0)
        self._cumulative_rewards = dict.fromkeys(_OTHER, 0.0)
        self.terminations = dict.fromkeys(_OTHER, False)
        self.truncations = dict.fromkeys(_OTHER, False)
        self.infos: Dict[str, Dict[str, Any]] = {agent: {} for agent in _OTHER}

    def observe(self, agent: str) -> Dict[str, Flags]:
        flags = self._table.flags()
        is_to_move = agent == self.agent_selection
        mask = flags.copy() if is_to_move else np.zeros_like(flags)
        return {"observation": flags, "action_mask": mask}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise InputError("no game is in progress. Call reset()")
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        info: Dict[str, Any] = {}
        reward = self._table.play(action, info)
        self.infos[agent], self.agent_selection = info, _OTHER[agent]
        if self._table.is_over:
            self.rewards = {agent: reward, _OTHER[agent]: -reward}
            self.terminations = dict.fromkeys(_OTHER, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Optional[str]:
        return self._table.render(self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


aec_env = SylverAECEnv
