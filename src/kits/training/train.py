"""Trains a small network by self-play, saves it as a bot in trained/, and tests that bot."""

import argparse
import os
import shutil
from pathlib import Path
from typing import Any, Dict, Iterator, List, Tuple

# On matrices this small, more threads only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
import sylver_judge
from network_bot import CAP, forward, move_values
from sylver_judge.env import aec_env

HIDDEN, BATCH, MEMORY, LEARNING_RATE, EXPLORATION = 128, 128, 30_000, 0.002, 0.2
Weights = Dict[str, Any]
random = np.random.default_rng(0)


def self_play(env: Any, weights: Weights) -> Iterator[Tuple[Any, float]]:
    """Plays one game. A position is worth as much as its best move seems to be."""
    env.reset()
    while not env.terminations[env.agent_selection]:
        seen = env.observe(env.agent_selection)
        moves = np.flatnonzero(seen["action_mask"]).tolist()[1:]
        values = move_values(weights, env.moves, moves)
        yield seen["observation"], values.max()
        # Large moves keep the game long, and so show more positions.
        explores = random.random() < EXPLORATION
        env.step(random.choice(moves[len(moves) // 2 :]) if explores else moves[values.argmax()])


def learn(weights: Weights, squares: Weights, seen: Any, targets: Any) -> None:
    """One step of RMSProp on the cross-entropy. `squares` holds the mean squared gradients."""
    hidden, values = forward(weights, seen)
    error = (values - targets) / len(targets)
    back = np.outer(error, weights["w2"]) * (hidden > 0)
    slopes = {"w1": seen.T @ back, "b1": back.sum(0), "w2": hidden.T @ error, "b2": error.sum()}
    for name, slope in slopes.items():
        squares[name] = 0.99 * squares[name] + 0.01 * slope**2
        weights[name] -= LEARNING_RATE * slope / (np.sqrt(squares[name]) + 1e-6)


def train(games: int, openings: List[List[int]]) -> Weights:
    shapes = {"w1": (CAP + 1, HIDDEN), "b1": (HIDDEN,), "w2": (HIDDEN,), "b2": (1,)}
    weights = {name: random.normal(0, 0.1, it).astype(np.float32) for name, it in shapes.items()}
    squares = dict.fromkeys(weights, 0.001)
    seen, targets = np.zeros((MEMORY, CAP + 1), np.float32), np.zeros(MEMORY, np.float32)
    env, count = aec_env(max_move=CAP, openings=openings), 0
    env.reset(seed=0)
    for game in range(1, games + 1):
        for position, value in self_play(env, weights):
            seen[count % MEMORY], targets[count % MEMORY] = position, value
            count += 1
        for batch in random.integers(min(count, MEMORY), size=(2, BATCH)):
            learn(weights, squares, seen[batch], targets[batch])
        if game % 2000 == 0:
            print(f"{game} of {games} games", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=8000, help="how many to learn from")
    games = parser.parse_args().games
    # No opening is drawn twice, so the test's are new to the network.
    openings = sylver_judge.openings("@balanced", 100 + min(games, 1000), seed=1, max_move=CAP)
    weights = train(games, openings[100:])

    folder = Path("trained")
    folder.mkdir(exist_ok=True)
    np.savez(folder / "weights.npz", **weights)
    shutil.copy(Path(__file__).with_name("network_bot.py"), folder / "bot.py")
    print("Saved in trained/. It passes check:", sylver_judge.check(folder).passed)
    result = sylver_judge.match(folder, "@parity", openings=openings[:100], keep_alive=True)
    print(f"From openings it has not seen, it beats @parity in {result.score['trained']} of 200.")


if __name__ == "__main__":
    main()
