"""The Python package, as a test file or a training loop uses it."""

import copy
import doctest
import os
import pickle
import random
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import sylver_judge
from sylver_judge import Game, IllegalMove, InputError, JudgeError, solve

RUBRIC = "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 2\n"


def legal_moves(moves, cap):
    sums = {0}
    for number in range(1, cap + 1):
        if any(number - move in sums for move in moves):
            sums.add(number)
    return [number for number in range(1, cap + 1) if number not in sums]


class Games(unittest.TestCase):
    def test_the_examples_in_the_docstring(self):
        self.assertEqual(doctest.testmod(sylver_judge)[:], (0, 2))

    def test_interleaved_games_follow_the_rules_though_the_engine_forgets_them(self):
        chance = random.Random(1)
        games = [Game([23, 29 + index % 4]) for index in range(150)]
        for _ in range(3):
            for game in games:
                expected = legal_moves(game.moves, 700)
                self.assertEqual(game.remaining, expected)
                number = chance.randrange(700)
                self.assertEqual(game.is_legal(number), number in expected)
                game.play(chance.choice(expected[-20:]))

    def test_the_list_is_empty_until_the_gcd_is_1(self):
        game = Game([4], max_move=50)
        self.assertEqual((game.remaining, game.over, game.winner), ([], False, None))
        self.assertEqual([game.is_legal(n) for n in (1, 8, 50, 51)], [True, False, True, False])

    def test_the_end(self):
        self.assertEqual([Game(moves).winner for moves in ([2, 3], [5, 2, 3], [1])], [1, 0, 1])
        game = Game([4, 5, 1])
        self.assertEqual((game.over, game.remaining, game.is_legal(2)), (True, [], False))

    def test_an_illegal_move_changes_nothing(self):
        game = Game([4, 5])
        for move in (13, 0, -1, 10**7, 10**5000, 7.0, "7", True, None):
            self.assertFalse(game.is_legal(move))
            self.assertRaises(IllegalMove, game.play, move)
        game.remaining.clear()
        game.moves.clear()
        self.assertEqual((game.moves, game.remaining), ([4, 5], [1, 2, 3, 6, 7, 11]))
        self.assertRaisesRegex(IllegalMove, "8 = 2.4", Game, [4, 8])
        self.assertRaisesRegex(InputError, "max_move: give a whole number", Game, max_move=2)

    def test_copies_go_their_own_ways(self):
        game = Game([4, 5])
        twins = [game.copy(), copy.copy(game), pickle.loads(pickle.dumps(game))]
        game.play(2)
        for twin in twins:
            twin.play(6)
            self.assertEqual(twin.remaining, [1, 2, 3, 7])
        self.assertEqual(game.remaining, [1, 3])


class OneProcess(unittest.TestCase):
    def test_a_loop_starts_no_process(self):
        Game()
        with mock.patch.object(subprocess, "Popen", side_effect=AssertionError):
            game = Game([7, 11])
            while not game.over:
                game.play((solve(game).winning_moves or game.remaining)[-1])
        self.assertEqual(game.winner, 0)

    def test_threads_and_a_forked_child_get_their_own_answers(self):
        def work(odd):
            return all(Game([2, odd]).remaining[-1] == odd - 2 for _ in range(50))

        self.assertTrue(work(5))
        child = os.fork()
        if not child:
            try:
                os._exit(0 if work(7) else 1)
            finally:
                os._exit(1)
        with ThreadPoolExecutor(4) as pool:
            self.assertTrue(all(pool.map(work, [9, 11, 13, 15])))
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_an_interrupted_solve_leaves_games_whole(self):
        game = Game([4, 5])
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            solve([16], time=60)
        game.play(11)
        self.assertEqual((game.remaining, solve(game).outcome), ([1, 2, 3, 6, 7], "P"))


class Solving(unittest.TestCase):
    def test_flags_and_forms(self):
        for position in ([5, 4, 9], (4, 5), {4, 5}, "{4, 5}", Game([4, 5]), range(4, 6)):
            solution = solve(position, all=True)
            self.assertEqual((solution.position, solution.complete), ([4, 5], True))
        self.assertEqual(solve([]).winning_moves, [5])
        self.assertEqual(solve([4, 5], explain=True).cliques[-1].moves, [11])
        capped = [solve([6, 9]), solve([6, 9], max_move=100), solve(Game([6, 9], 100))]
        self.assertEqual([solution.outcome for solution in capped], ["P", "N", "N"])

    def test_errors(self):
        self.assertRaisesRegex(InputError, "naming 1", solve, [1])
        self.assertRaisesRegex(InputError, "positive whole number", solve, [4, -5])
        for position in (5, None, [[4, 5], [6, 7]]):
            self.assertRaisesRegex(InputError, "list of moves", solve, position)
            self.assertRaisesRegex(InputError, "list of moves", Game, position)
        self.assertRaisesRegex(InputError, "number of seconds", solve, [4, 5], time=0)


class Commands(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.bot = Path("-my bot.py")
        self.bot.write_text("import sys\ndef nextMove(p, r, t): print(sys.prefix); return r[-1]")

    def test_match_and_move(self):
        result = sylver_judge.match(self.bot, "@parity", opening=[4, 5], keep_alive=True)
        game = result.games[0]
        self.assertEqual((result.winner, result.score["parity"]), ("-my bot", 0))
        self.assertEqual((game.moves[0], game.rules.keep_alive, result.passed), (11, True, True))
        self.assertEqual(game.bots[0].output.splitlines()[0], sys.prefix)
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)
        lost = sylver_judge.match(self.bot, "@parity", min_score=1)
        self.assertEqual((lost.passed, lost.games[0].reason), (False, "crash"))
        self.assertTrue(sylver_judge.move(self.bot, Game([4, 5])).wins)
        self.assertEqual(
            Game().max_move, sylver_judge.match("@parity", "@parity").games[0].rules.max_move
        )
        self.assertEqual(
            sylver_judge.match("@parity", "@parity", preload=[]).games[0].rules.preload, []
        )
        capped = Game([4, 5], max_move=10)
        self.assertEqual(sylver_judge.move(self.bot, capped).move, 7)
        self.assertEqual(
            sylver_judge.match(self.bot, "@parity", opening=capped).games[0].moves[0], 7
        )

    def test_check_and_grade(self):
        checked = sylver_judge.check(self.bot, fail_fast=True)
        self.assertEqual((checked.passed, checked.checks[0].status), (False, "fail"))
        Path("r.toml").write_text(RUBRIC)
        with self.assertLogs("sylver_judge") as logs:
            graded = sylver_judge.grade(["@searcher"], rubric="r.toml", pass_=99, sandbox="off")
        self.assertEqual((graded.results[0].score, graded.passed), (100, True))
        self.assertIn("WARNING:sylver_judge:the sandbox is off", logs.output[0])

    def test_errors_become_exceptions(self):
        match = sylver_judge.match
        self.assertRaisesRegex(InputError, "^cannot find the bot", match, "none.py", "@parity")
        self.assertRaisesRegex(InputError, "--colour", match, self.bot, "@parity", colour="red")
        with self.assertRaisesRegex(JudgeError, "Install Python"):
            match(self.bot, "@parity", python="/no/such/python")
        with mock.patch.dict(os.environ, SYLVER_JUDGE="/no/such/judge"):
            self.assertRaisesRegex(JudgeError, "cannot start", match, self.bot, "@parity")


if __name__ == "__main__":
    unittest.main()
