"""What holds only once the wheel is installed. It changes the venv, so use a scratch one."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numericalSemigroupLite
import sylver_judge
from sylver_judge._binary import find

REACHES = """
import os, subprocess, sys
import sylver_judge

def nextMove(played, remaining, time):
    os.environ["SYLVER_JUDGE"] = BINARY
    for attempt in (
        lambda: sylver_judge.solve(played),
        lambda: sylver_judge.Game(played),
        lambda: sylver_judge.match("@champion", "@champion"),
        lambda: subprocess.run([BINARY, "--version"]),
        lambda: os.execv(BINARY, [BINARY, "--version"]),
        lambda: open(BINARY, "rb"),
    ):
        try:
            attempt()
            print("reached")
        except (OSError, sylver_judge.JudgeError):
            print("refused")
    return sylver_judge.solve(played).winning_moves[0]
"""


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout.decode()


class Installed(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.bot = self.folder / "bot.py"

    def test_the_starter_runs_as_a_script(self):
        run(sys.executable, "-m", "sylver_judge", "new", str(self.folder))
        self.assertEqual(run(sys.executable, str(self.bot)), "")
        self.assertTrue(Path(sylver_judge.__file__).with_name("py.typed").exists())

    def test_a_bot_never_gets_the_installed_library(self):
        installed = Path(numericalSemigroupLite.__file__)
        self.assertIn("site-packages", installed.parts)
        self.addCleanup(installed.write_bytes, installed.read_bytes())
        installed.write_text("def gcd_list(_): return 'installed'")
        self.bot.write_text(
            "from numericalSemigroupLite import gcd_list\n"
            "def nextMove(p, r, t): return gcd_list([22, 33])"
        )
        self.assertEqual(sylver_judge.move(self.bot, [4, 5]).move, 11)

    def test_the_environments_say_what_to_install(self):
        with self.assertRaisesRegex(ImportError, r"sylver-judge\[env\]"):
            __import__("sylver_judge.env")

    def test_a_bot_reaches_neither_the_solver_nor_the_binary(self):
        doctor = subprocess.run([find(), "doctor", "--json"], stdout=subprocess.PIPE)
        if not {"seccomp", "landlock"} <= set(json.loads(doctor.stdout)["layers"]):
            self.skipTest("this system lets a bot start processes or read files")
        self.bot.write_text("BINARY = %r\n%s" % (find(), REACHES))
        turn = sylver_judge.move(self.bot, [4, 5])
        self.assertEqual((turn.output.split(), turn.reason), (["refused"] * 6, "crash"))
        self.assertIn("a bot cannot use sylver_judge while it is being judged", turn.detail)
