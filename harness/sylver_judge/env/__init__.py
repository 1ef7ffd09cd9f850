"""Environments for training a bot: `aec_env` for PettingZoo, and `gym_env` for Gymnasium.

An action is the number that is named. An observation is `sylver_rules.observation(moves,
max_move)`, which a judged bot can import too.
"""

try:
    import gymnasium  # noqa: F401
    import pettingzoo  # type: ignore[import-untyped]  # noqa: F401
except ImportError as error:
    raise ImportError(
        "sylver_judge.env needs %s. Install the wheel with its extra, as in "
        "pip install 'sylver-judge[env]'" % error.name,
        name=error.name,
    ) from error

from sylver_rules import observation

from ._aec import SylverAECEnv, aec_env
from ._gym import SylverEnv, gym_env

__all__ = ["SylverAECEnv", "SylverEnv", "aec_env", "gym_env", "observation"]
