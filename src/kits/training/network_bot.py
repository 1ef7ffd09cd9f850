"""A bot that names the move after which its network thinks the rival is worst off.

train.py copies this file into a folder as bot.py, beside the weights that it has learnt.
"""

import os
from typing import Any, Dict, List, Mapping, Tuple

import numpy as np
from sylver_rules import legal_moves, observation

# The network sees only the numbers up to this one. Naming one of those soon removes the rest.
CAP = 100


def forward(weights: Mapping[str, Any], seen: Any) -> Tuple[Any, Any]:
    """The hidden layer, and each position's value to the player to move, from -1 to 1."""
    hidden = np.maximum(seen @ weights["w1"] + weights["b1"], 0)
    return hidden, np.tanh(hidden @ weights["w2"] + weights["b2"])


def move_values(weights: Mapping[str, Any], played: List[int], moves: List[int]) -> Any:
    """The value of each move to the player who makes it."""
    rows = b"".join(bytes(observation([*played, move], CAP)) for move in moves)
    seen = np.frombuffer(rows, np.int8).reshape(len(moves), CAP + 1)
    leaves_only_one = seen.sum(axis=1) == 1
    return np.where(leaves_only_one, 1.0, -forward(weights, seen)[1])


class NetworkBot:
    def __init__(self) -> None:
        path = os.path.join(os.path.dirname(__file__), "weights.npz")
        self.weights: Dict[str, Any] = dict(np.load(path))
        self.cap = min(CAP, int(os.environ.get("SYLVER_MAX_MOVE", CAP)))

    def nextMove(self, movesPlayed: List[int], remainingMoves: List[int], seconds: float) -> int:
        moves = legal_moves(movesPlayed, self.cap)[1:]
        return moves[int(move_values(self.weights, movesPlayed, moves).argmax())]
