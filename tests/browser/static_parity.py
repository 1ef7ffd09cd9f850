"""With the same seed, a bot gets the same moves, verdicts and marks on both back ends.

Each game in a browser starts an interpreter, so by default every bot plays only some of the
scenarios. With SYLVER_TEST_EVERY_SCENARIO set, each plays them all. Arguments name more bots.
"""

import glob
import os
import re
import subprocess
import sys

from chromium import browser
from playground import BOTS, serving
from static_site import hosting, run_job

SEED = 20
EVERY_SCENARIO = bool(os.environ.get("SYLVER_TEST_EVERY_SCENARIO"))
SAMPLES = sorted(glob.glob(os.path.join(BOTS, "..", "..", "sample_bots", "*.py")))
# The other test bots need processes, threads, pipes or a string's hash, or are about real time.
TEST_BOTS = """checks_its_lists checks_semigroups counts_its_games crashes largest prints_moves
    resigns sets_up_at_the_start""".split()
MISTAKES = {
    "syntax": "def nextMove(a, b)\n",
    "misspelt": "def next_move(a, b): return 5\n",
    "no_int": "def nextMove(a, b): return 5.0\n",
    "illegal": "def nextMove(a, b): return a[0] * 2\n",
    "asks": "def nextMove(a, b): return int(input())\n",
    "exits": "import sys\ndef nextMove(a, b): sys.exit(4)\n",
    "dies": "import os\ndef nextMove(a, b): os._exit(3)\n",
    "recurses": "def nextMove(a, b): return nextMove(a, b)\n",
    "fills_disk": "def nextMove(a, b):\n    with open('x', 'wb') as f:\n"
    "        while True: f.write(bytes(1 << 20))\n",
}
RUBRIC = """playground = "%s"
imports = []
[robustness]
weight = 0
[puzzles]
tiers = [24]
per_tier = 2
[games]
opponents = ["@champion", "rival.py"]
per_opponent = 1
[manual]
weight = 10
"""


def from_file(path):
    with open(path) as file:
        return {"file": os.path.basename(path), "source": file.read()}


def without_times(text):
    return re.sub(r"\d+\.\d\d s", "", text)


def story(events):
    """All that must be the same. Tracebacks differ between versions of Python."""
    end = events[-1]
    assert end["event"] == "end", end
    checks = [event for event in events if event["event"] == "check"] + [end.get("check")]
    return {
        "moves": [event["move"] for event in events if event["event"] == "move"],
        "end": [end.get(key) for key in ("winner", "reason", "text", "reproduce")],
        "checks": [
            (it["status"], it["position"], it["same_as"], without_times(it["detail"]).split(":")[0])
            for it in checks
            if it
        ],
    }


def compare(pages, route, **request):
    real, static = (run_job(page, route, seed=SEED, **request) for page in pages)
    assert story(real) == story(static), (request.get("file"), route, story(real), story(static))
    return real


def the_checks_agree(pages):
    events = compare(pages, "check", **from_file(os.path.join(BOTS, "assumes_small_openings.py")))
    checks = [event for event in events if event["event"] == "check"]
    assert {check["status"] for check in checks} == {"pass", "fail"}
    scenarios = [check["name"] for check in checks]
    shares = [(from_file(path), scenarios[3 * at :: 12]) for at, path in enumerate(SAMPLES)]
    tested = [from_file(os.path.join(BOTS, name + ".py")) for name in TEST_BOTS]
    shares += [(bot, ["endgame with 1, 2, 3 and 7 left"]) for bot in tested]
    mistaken = [{"file": name + ".py", "source": source} for name, source in MISTAKES.items()]
    shares += [(bot, ["rival opens 5"]) for bot in mistaken]
    shares += [(from_file(path), scenarios) for path in sys.argv[1:]]
    for bot, share in shares:
        for scenario in scenarios if EVERY_SCENARIO else share:
            compare(pages, "repeat", check=scenario, **bot)


def the_games_agree(pages):
    for path, rival, opening in zip(SAMPLES, ["searcher", "champion"], ["", "11, 13"]):
        events = compare(
            pages, "game", rival=rival, first=False, opening=opening, **from_file(path)
        )
        assert len(story(events)["moves"]) > 3


def the_practice_mark_is_grades(page, site):
    site.add("rubric.toml", RUBRIC % site.address)
    site.add("rival.py", from_file(os.path.join(BOTS, "largest.py"))["source"])
    rubric = os.path.join(site.folder, "rubric.toml")
    grade = ["grade", SAMPLES[1], "--rubric", rubric, "--seed", str(SEED), "--out", "marks"]
    subprocess.run(["sylver-judge", *grade], capture_output=True)
    end = run_job(page, "mark", seed=SEED, address=site.address, **from_file(SAMPLES[1]))[-1]
    with open("marks/random_mover/feedback.html") as file:
        assert end.get("html") == file.read(), end
    assert end["max"] == 90 and site.address + "#position=" in end["text"], end


with browser() as chromium, hosting() as site, serving() as server:
    with server.visit(chromium) as real, site.visit(chromium, link="#clock=300") as static:
        the_checks_agree([real, static])
        the_games_agree([real, static])
    with site.visit(chromium) as static:
        the_practice_mark_is_grades(static, site)
