"""Trains a standard masked PPO against @parity. It needs `pip install sb3-contrib`."""

import argparse
from typing import Any

from sb3_contrib import MaskablePPO  # type: ignore[import-not-found]
from sylver_judge import openings
from sylver_judge.env import gym_env


def count_wins(model: Any, env: Any, games: int) -> int:
    wins = 0
    for game in range(games):
        (seen, _), reward, is_over = env.reset(seed=game), 0.0, False
        while not is_over:
            action, _ = model.predict(seen, action_masks=env.action_masks(), deterministic=True)
            seen, reward, is_over, _, _ = env.step(action)
        wins += reward > 0
    return wins


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=60_000, help="how many to learn from")
    drawn = openings("@balanced", 600, seed=1, max_move=100)
    training, test = (gym_env("@parity", openings=some) for some in (drawn[100:], drawn[:100]))
    model = MaskablePPO("MlpPolicy", training, seed=0)
    print(f"Before training it wins {count_wins(model, test, 200)} of 200 games.")
    model.learn(parser.parse_args().steps)
    print(f"After training it wins {count_wins(model, test, 200)}.")
    model.save("ppo")


if __name__ == "__main__":
    main()
