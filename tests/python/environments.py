"""`sylver_judge.env`. It needs the extra, so its name keeps it out of a bare wheel's tests."""

import copy
import os
import pickle
import random
import tempfile
import unittest
from pathlib import Path

import gymnasium
import numpy as np
import sylver_rules
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from sylver_judge import Game, InputError, solve
from sylver_judge.env import aec_env, gym_env

COUNTS_ITS_MOVES = """
import os
calls = []

def nextMove(played, remaining, seconds):
    calls.append(played)
    raise_if = int(os.environ.get("LAST", 0))
    if len(calls) == raise_if:
        raise ValueError("call %d in process %d" % (len(calls), os.getpid()))
    return remaining[-1]
"""


def any_move(played, remaining):
    return random.choice(remaining[1:] or sylver_rules.legal_moves(played, 30)[1:])


def play_out(env, **reset):
    """The agent names the largest number. Gives the reward and the last info."""
    (seen, info), is_over = env.reset(**reset), False
    while not is_over:
        seen, reward, is_over, _, info = env.step(np.flatnonzero(info["action_mask"])[-1])
    return reward, info


class Environments(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.bot = Path(folder.name, "bot.py")
        self.bot.write_text(COUNTS_ITS_MOVES)

    def gym(self, *opponent, **options):
        env = gym_env(*opponent, **options)
        self.addCleanup(env.close)
        return env

    def test_the_libraries_own_checks(self):
        for options in ({}, {"openings": "@balanced", "verdicts": True}, {"max_move": 3}):
            api_test(aec_env(**options))
            seed_test(lambda: aec_env(**options))  # noqa: B023
            check_env(self.gym(**options))
        for opponent in ("@searcher", "@champion", self.bot, any_move):
            check_env(self.gym(opponent, openings="@balanced"))
        with gymnasium.make("SylverCoinage-v0", opponent="@parity", max_move=40) as made:
            self.assertEqual(made.reset()[0].shape, (41,))

    def test_self_play_follows_the_judges_rules(self):
        env, chance = aec_env(max_move=60, openings=[[], [9, 12], [7, 11]]), random.Random(1)
        for seed in range(40):
            env.reset(seed=seed)
            game, start = Game(env.moves, 60, "always"), len(env.moves)
            while not game.over:
                seen = env.observe(env.agent_selection)
                self.assertEqual(list(np.flatnonzero(seen["action_mask"])), game.remaining)
                self.assertEqual(
                    list(seen["observation"]), sylver_rules.observation(game.moves, 60)
                )
                game.play(chance.choice(game.remaining))
                env.step(game.moves[-1])
            winner = "player_%d" % ((game.winner - start) % 2)
            self.assertEqual((env.rewards[winner], sum(env.rewards.values())), (1, 0))
            self.assertTrue(all(env.terminations.values()))

    def test_perfect_play_beats_the_champion_and_each_move_gets_a_verdict(self):
        env = self.gym("@champion", openings="@balanced", agent_first=True, verdicts=True)
        env.reset(seed=1)
        is_over = False
        while not is_over:
            _, reward, is_over, _, info = env.step(solve(env.moves).winning_moves[0])
            self.assertEqual(info["verdict"]["result"], "wins")
            self.assertEqual(info.get("opponent_verdict", {}).get("result", "loses"), "loses")
        self.assertEqual(reward, 1)
        env.reset(options={"opening": [4, 5]})
        self.assertEqual(env.step(7)[4]["verdict"], {"move": 7, "result": "loses", "better": 11})
        self.assertEqual(play_out(env)[0], -1)

    def test_a_vector_environment_keeps_each_verdict(self):
        for openings, actions, results, better in [
            ([[4, 5]], [7, 11], ["loses", "wins"], [11, 0]),
            ([[]], [5, 16], ["loses", "unknown"], [0, 0]),
        ]:
            options = {"openings": openings, "agent_first": True, "verdicts": True}
            vector = gymnasium.make_vec("SylverCoinage-v0", 2, "sync", **options)
            self.addCleanup(vector.close)
            vector.reset(seed=1)
            verdict = vector.step(np.array(actions))[4]["verdict"]
            self.assertEqual((list(verdict["result"]), list(verdict["better"])), (results, better))

    def test_an_opponent_that_never_moves_is_soon_given_up(self):
        calls = []
        env = self.gym(lambda played, remaining: calls.append(1), agent_first=False)
        with self.assertLogs("sylver_judge"), self.assertRaisesRegex(InputError, "returned None"):
            env.reset()
        self.assertEqual(len(calls), 3)

    def test_an_illegal_action_loses(self):
        env = self.gym(openings=[[4, 5]], agent_first=True)
        for action in (0, 8, -3, 10**30):
            env.reset()
            _, reward, is_over, _, info = env.step(action)
            self.assertEqual((reward, is_over, info["illegal"]), (-1, True, action))
        self.assertRaisesRegex(InputError, "Call reset", env.step, 7)

    def test_one_process_plays_each_game_afresh_unless_it_is_kept_alive(self):
        def games(**flags):
            env = self.gym(self.bot, openings=[[4, 5]], agent_first=True, **flags)
            return [play_out(env) for _ in range(4)]

        # It has two moves in each game.
        self.assertEqual([info.get("forfeit") for _, info in games(param="LAST=3")], [None] * 4)
        with self.assertLogs("sylver_judge") as logs:
            kept = games(param="LAST=3", keep_alive=True)
        self.assertEqual(["forfeit" in info for _, info in kept], [False, True, False, True])
        self.assertEqual((kept[1][0], len(logs.output)), (1, 1))
        self.assertIn("ValueError: call 3", logs.output[0])
        self.bot.write_text("import os\ndef nextMove(p, r): return r[-1 - os.getpid() % 50]")
        env = self.gym(self.bot, openings=[[97, 98]], agent_first=False)
        self.assertEqual(len({env.reset()[1]["opponent_move"] for _ in range(5)}), 1)

    def test_a_seed_repeats_a_game_in_a_copy_and_in_a_forked_child(self):
        def moves(env):
            play_out(env, seed=3)
            return env.moves

        for opponent in ("@random_mover", any_move):
            env = self.gym(opponent, openings="@balanced")
            expected, seeded = moves(env), self.gym(opponent, openings="@balanced", seed=3)
            play_out(seeded)
            self.assertEqual(seeded.moves, expected)
            for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
                self.addCleanup(twin.close)
                self.assertEqual(moves(twin), expected)
            child = os.fork()
            if not child:
                try:
                    is_same = moves(env) == expected
                    env.close()
                    os._exit(0 if is_same else 1)
                finally:
                    os._exit(1)
            self.assertEqual((os.waitpid(child, 0)[1], moves(env)), (0, expected))

    def test_wrong_options_name_their_cause(self):
        self.bot.write_text("import no_such_library")
        for options, cause in [
            ({"max_move": 2}, "from 3 to 1,000,000"),
            ({"openings": "@balanced:hard"}, "at least 250"),
            ({"openings": "@easy"}, "no built-in openings"),
            ({"openings": [[2, 3]]}, "no move but 1"),
            ({"openings": [[5, 101]]}, "cap"),
            ({"opponent": "none.py"}, "cannot find the bot"),
            ({"opponent": self.bot}, "no_such_library"),
            ({"opponent": any_move, "python": "pypy"}, "no meaning for a function"),
            ({"opponent": "@champion", "openings": [[2]], "agent_first": False}, "ends the game"),
            ({"opponent": len, "agent_first": False}, "len cannot play"),
            ({"opening": [4, 5]}, "no keyword opening. .* openings"),
        ]:
            with self.assertRaisesRegex(InputError, cause):
                self.gym(**options).reset()


if __name__ == "__main__":
    unittest.main()
