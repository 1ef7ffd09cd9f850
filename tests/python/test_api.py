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
import sylver_rules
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

    def test_undo_equality_and_a_list_from_the_start(self):
        game = Game([4], max_move=12, remaining="always")
        start = game.copy()
        self.assertEqual(game.remaining, [1, 2, 3, 5, 6, 7, 9, 10, 11])
        for move in (5, 1):
            game.play(move)
        self.assertEqual((game.remaining, game.undo(), game.over), ([], 1, False))
        self.assertEqual((game == start, game.undo(), game == start), (False, 5, True))
        self.assertEqual(game.remaining, start.remaining)
        game.play(6)
        self.assertEqual((game.remaining, start.moves), ([1, 2, 3, 5, 7, 9, 11], [4]))
        self.assertEqual(eval(repr(start)).remaining, start.remaining)
        self.assertTrue(Game([4, 5]) != Game([5, 4]) and Game([4]) != Game([4], 50) != [4])
        self.assertEqual(len(Game(max_move=5000, remaining="always").remaining), 5000)
        self.assertRaisesRegex(InputError, "no move to undo", Game().undo)
        self.assertRaisesRegex(InputError, '"finite" or "always"', Game, remaining=True)

    def test_the_rules_for_bots_agree_with_the_judge(self):
        self.assertEqual(doctest.testmod(sylver_rules)[:], (0, 3))
        chance = random.Random(2)
        for cap in (3, 8, 63, 64) * 4 + (300,):
            game = Game(max_move=cap, remaining="always")
            while game.remaining:
                before, move = game.remaining, chance.choice(game.remaining[-cap // 2 :])
                game.play(move)
                self.assertEqual(sylver_rules.after(before, move), game.remaining)
                self.assertEqual(sylver_rules.legal_moves(game.moves, cap), game.remaining)
                seen = [int(number in game.remaining) for number in range(cap + 1)]
                self.assertEqual(sylver_rules.observation(game.moves, cap), seen)
        self.assertRaisesRegex(ValueError, "not among", sylver_rules.after, [1, 2, 3], 4)
        self.assertRaisesRegex(ValueError, "legal_moves", sylver_rules.after, [], 5)
        self.assertRaisesRegex(ValueError, "positive", sylver_rules.observation, [0], 9)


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
        before = signal.signal(signal.SIGALRM, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGALRM, before)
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


class InAFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.bot = Path("-my bot.py")
        self.bot.write_text("import sys\ndef nextMove(p, r, t): print(sys.prefix); return r[-1]")


class Commands(InAFolder):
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
        self.assertRegex(repr(checked), "does not pass>\n  moves first: .*IndexError")
        Path("r.toml").write_text(RUBRIC)
        with self.assertLogs("sylver_judge") as logs:
            graded = sylver_judge.grade(["@searcher"], rubric="r.toml", pass_=99, sandbox="off")
        self.assertEqual((graded.results[0].score, graded.passed), (100, True))
        self.assertIn("WARNING:sylver_judge:the sandbox is off", logs.output[0])

    def test_openings_may_be_a_list(self):
        def starts(openings):
            result = sylver_judge.match("@champion", "@awkward", openings=openings)
            return [game.opening for game in result.games]

        self.assertEqual(starts([[4, 5], Game([5, 7])]), [[4, 5], [4, 5], [5, 7], [5, 7]])
        self.assertEqual(starts(iter([(2,)])), [[2], [2]])
        for wrong, cause in [([4, 5], "list of positions"), ([[4, 5], [4, 8]], r"\[1\].*8 = ")]:
            self.assertRaisesRegex(InputError, cause, starts, wrong)
        drawn = sylver_judge.openings("@balanced", 2, seed=3)
        played = sylver_judge.match("@parity", "@awkward", openings="@balanced", games=4, seed=3)
        self.assertEqual([game.opening for game in played.games[::2]], drawn)

    def test_tournament_report_review_and_tune(self):
        bots = [self.bot, "@champion"]
        played = sylver_judge.tournament(bots, openings=[[5, 7]], games=2, rounds=1, out="t")
        self.assertEqual([(it.bot, it.wins) for it in played.standings][0], ("champion", 2))
        self.assertEqual(sylver_judge.report("t", csv="t.csv"), played)
        self.assertTrue(Path("t.csv").exists())
        stored = sylver_judge.review("t")
        self.assertEqual(next(it.mistakes for it in stored.games if it.id == 1)[0].better, 8)
        result = sylver_judge.match(*bots, opening=[5, 7])
        self.assertEqual(sylver_judge.report(result).standings[0].bot, "champion")
        self.assertRaisesRegex(InputError, "not a Game", sylver_judge.review, Game([4, 5]))
        for given in (result, result.games, result.games[0]):
            mistake = sylver_judge.review(given).games[0].mistakes[0]
            self.assertEqual((mistake.better, mistake.move_command), (8, None))
        self.bot.write_text("import os\ndef nextMove(p, r): return r[int(os.environ['AT'])]")
        given = sylver_judge.move(self.bot, [4, 5], param={"-my bot": {"AT": 3}})
        self.assertEqual(given.move, 6)
        self.assertIn("KeyError", sylver_judge.move(self.bot, [4, 5], param={"AT": None}).detail)
        with self.assertRaisesRegex(InputError, "comma"):
            sylver_judge.tune(self.bot, vary={"AT": ["1,2", 3]}, against="@awkward")
        tuned = sylver_judge.tune(self.bot, vary={"AT": [0, -1]}, against="@awkward", games=2)
        self.assertEqual(sorted(it.params.AT for it in tuned.results), ["-1", "0"])

    def test_games_show_themselves_in_a_notebook(self):
        result = sylver_judge.match(self.bot, "@champion", opening=[5, 7], games=2)
        for shown, text in [
            (result, "<p>Games won: -my bot 0, champion 2.</p>"),
            (result.games[1], "<p>champion against -my bot: "),
            (Game([4, 5]), "<p>Player 0 is to move.</p>"),
        ]:
            self.assertRegex(
                shown._repr_html_(), "^" + text + "[^<]*(</p>)?<iframe [^<>]*></iframe>$"
            )

    def test_errors_become_exceptions(self):
        match = sylver_judge.match
        self.assertRaisesRegex(InputError, "^cannot find the bot", match, "none.py", "@parity")
        self.assertRaisesRegex(InputError, "--colour", match, self.bot, "@parity", colour="red")
        with self.assertRaisesRegex(JudgeError, "Install Python"):
            match(self.bot, "@parity", python="/no/such/python")
        with mock.patch.dict(os.environ, SYLVER_JUDGE="/no/such/judge"):
            self.assertRaisesRegex(JudgeError, "cannot start", match, self.bot, "@parity")


def largest(played, remaining):
    return remaining[-1] if remaining else 7 if played == [5] else 5 + 6 * (len(played) % 2)


class Functions(InAFolder):
    def test_a_function_runs_here_and_its_record_says_so(self):
        seen = []

        class Counter:
            def __init__(self):
                seen.append([])

            def nextMove(self, played, remaining, seconds):
                seen[-1].append((played, remaining, os.environ["SYLVER_MAX_MOVE"]))
                return remaining[-1]

        result = sylver_judge.match(
            Counter, largest, opening=[4, 5], games=2, max_move=50, out="games"
        )
        self.assertEqual(result.score, {"Counter": 1, "largest": 1})
        self.assertEqual((len(seen), seen[0][0]), (2, ([4, 5], [1, 2, 3, 6, 7, 11], "50")))
        self.assertNotIn("SYLVER_MAX_MOVE", os.environ)
        self.assertEqual([bot.in_process for bot in result.games[0].bots], [True, True])
        self.assertEqual(sylver_judge.report("games").games, 2)
        mixed = sylver_judge.match(lambda p, r: r[-1], self.bot, opening=[4, 5]).games[0]
        self.assertEqual((mixed.winner, "in_process" in mixed.bots[1]), ("lambda", False))
        self.assertEqual(sylver_judge.move(Counter(), [4, 5]).move, 11)
        self.assertEqual(sylver_judge.move(Counter, Game([4], 12, "always")).move, 11)

    def test_a_function_plays_as_its_file_does_and_leaves_the_callers_randomness(self):
        source = "import random\ndef nextMove(p, r): return random.choice(r[-5:][-len(r) + 1:])"
        self.bot.write_text(source)
        names, state = {}, random.getstate()
        exec(source, names)
        results = [
            sylver_judge.match(bot, bot, opening=[11, 13], seed=5, games=2)
            for bot in (self.bot, names["nextMove"])
        ]
        self.assertEqual(*[[game.moves for game in result.games] for result in results])
        self.assertEqual(random.getstate(), state)

    def test_a_function_forfeits_as_a_file_does(self):
        def stubborn(played, remaining):
            for _ in range(10**10):
                try:
                    sum(range(100))
                except Exception:
                    pass

        class NeedsArguments:
            def __init__(self, depth):
                pass

            nextMove = largest

        for bot, reason, detail in [
            (lambda p, r: 1 // 0, "crash", "ZeroDivisionError"),
            (lambda p, r: Game(p).play(8), "crash", "IllegalMove"),
            (lambda p, r: sys.exit(0), "crash", "exit"),
            (lambda p, r: 8, "illegal_move", "8"),
            (lambda p, r: "7", "not_an_integer", "'7'"),
            (lambda p: 7, "load_error", "argument"),
            (NeedsArguments, "load_error", "argument"),
            (stubborn, "timeout", "0.3 s"),
        ]:
            clock = 0.3 if bot is stubborn else 30
            game = sylver_judge.match(bot, "@awkward", opening=[4, 5], clock=clock).games[0]
            self.assertEqual((game.winner, game.reason), ("awkward", reason))
            self.assertIn(detail, game.detail)
        self.assertIn("in stubborn", game.bots[0].traceback)
        self.assertNotIn("_turns.py", game.bots[0].traceback)
        self.assertEqual(signal.getitimer(signal.ITIMER_REAL), (0, 0))

    def test_a_failed_check_gives_calls_that_repeat_it(self):
        def fussy(played, remaining):
            return 1 // (played != [4]) and (
                remaining[1] if remaining else 2 + played[-1:].count(2)
            )

        failed = next(it for it in sylver_judge.check(fussy).checks if it.status == "fail")
        names = {"sylver_judge": sylver_judge, "fussy": fussy}
        self.assertEqual(eval(failed.reproduce, names).games[0].reason, "crash")
        self.assertEqual(eval(failed.move_command, names).reason, "crash")

    def test_what_a_function_cannot_do_is_refused(self):
        def interrupted(played, remaining):
            raise KeyboardInterrupt

        match = sylver_judge.match
        self.assertRaises(KeyboardInterrupt, match, interrupted, "@parity")
        self.assertRaisesRegex(InputError, "Leave jobs out", match, largest, "@parity", jobs=2)
        self.assertRaisesRegex(InputError, "no method nextMove", match, dict, "@parity")
        with self.assertRaisesRegex(InputError, "no Python process of its own"):
            match(largest, "@parity", param="largest.A=1")
        with self.assertRaisesRegex(InputError, "Save it in a .py file"):
            sylver_judge.tournament(largest, "@parity")


if __name__ == "__main__":
    unittest.main()
