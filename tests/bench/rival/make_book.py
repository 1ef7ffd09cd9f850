"""make_book.py JUDGE: writes book.bin, from proofs of the replies to primes that are easy."""

import json
import os
import subprocess
import sys
from array import array

REPLIES = {
    5: [*range(6, 120), 251, 262, 273],
    7: range(8, 90),
    11: range(12, 120),
    13: range(14, 120),
    17: range(18, 60),
}
MOST_STATES = 8_000_000


def solve(*words):
    command = [sys.argv[1], "solve", *map(str, words), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


lost, proofs = set(), 0
for prime, replies in REPLIES.items():
    for reply in replies:
        found = solve(prime, reply, "--time", 0.3)
        if reply % prime and found["winning_moves"] and found["states"] <= MOST_STATES:
            solve(prime, reply, found["winning_moves"][0], "--time", 60, "--proof", "proof.jsonl")
            with open("proof.jsonl") as proof:
                steps = (json.loads(line).get("lost") for line in proof)
                lost.update(tuple(step["position"]) for step in steps if step)
            os.remove("proof.jsonl")
            proofs += 1
with open("book.bin", "wb") as book:
    for position in sorted(lost):
        book.write(array("H", [*position, 0]).tobytes() if position[0] > 3 else b"")
print(f"The rivals' book has {len(lost):,} positions from {proofs} proofs.")
