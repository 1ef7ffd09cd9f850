"""Bots in the static site: the clock is real, they reach nothing, and its limits are not theirs."""

import re

from chromium import DEVICES, assert_accessible, browser, fits_the_screen, screenshot
from playground import LOOPS, ask_for_game, write_bot
from playwright.sync_api import expect
from static_site import REACHES_OUT, hosting, listening, run_job

# What a bot could try if it broke out of Python altogether.
ESCAPES = """async ([other, own]) => {
    const attempts = {
        other: () => fetch(other, {mode: "no-cors"}),
        own: () => fetch(own, {mode: "no-cors"}),
        script: () => import(own),
        database: () => indexedDB.open("x"),
        cache: () => caches.open("x"),
        files: () => navigator.storage.getDirectory(),
    };
    const reached = [];
    for (const [name, attempt] of Object.entries(attempts))
        try { await attempt(); reached.push(name) } catch {}
    self.heard = [];
    (self.channel = new BroadcastChannel("x")).onmessage = () => heard.push("a message");
    return reached;
}"""
LIMITS = {
    "import threading; threading.Thread().start()": "starts a thread",
    "import scipy": "imports scipy, which this page does not have",
    "hoard = [bytes(300 << 20) for _ in range(5)]": "more memory than the 1G",
    "len(range(1 << 40))": "above 2,147,483,647",
    "import functools, sys; sys.setrecursionlimit(10**6)\n"
    "f = functools.cache(lambda n: n and f(n - 1)); f(10**5)": "deeper into a recursion",
}


def play(page, source, rival="awkward"):
    return run_job(page, "game", rival=rival, first=True, opening="4, 5", source=source)[-1]


def a_loop_loses_on_time_while_the_page_works(page):
    write_bot(page, LOOPS)
    ask_for_game(page, "awkward", "")
    expect(page.locator("#watched .to-move")).to_contain_text(re.compile(r"[12]\.\d+ s"))
    page.click("#tab-play")
    page.click("#tab-bot")
    expect(page.locator("#watched .story")).to_contain_text("bot ran out of time")
    expect(page.locator("#watched .logs")).to_contain_text("slower in a browser")
    expect(page.locator(".at-fault")).to_have_text("while True: pass")
    assert play(page, "def nextMove(a, b): return sum(range(10**15))")["reason"] == "timeout"


def every_game_is_fresh(page):
    source = """import builtins, os, queue
def nextMove(a, b):
    print(hasattr(builtins, "note"), os.path.exists("/tmp/note"), queue.OWN)
    builtins.note = open("/tmp/note", "w")
    return 1
"""
    files = [{"name": "bot.py", "text": source}, {"name": "queue.py", "text": "OWN = 1"}]
    for _ in range(2):
        end = run_job(page, "game", rival="awkward", first=True, files=files)[-1]
        assert end["outputs"][0] == "False False 1\n", end


def a_flood_of_prints_is_cut(page):
    source = "def nextMove(a, b):\n    for n in range(3000): print(n, 'x' * 999)\n    return 1"
    printed = play(page, source)["outputs"][0]
    total = sum(len("%d %s\n" % (n, "x" * 999)) for n in range(3000))
    assert printed.startswith("0 x") and "\n2999 x" in printed, printed
    assert "… {:,} bytes left out".format(total - 8192) in printed, printed


def timers_and_numpy_work(page):
    source = """import signal, numpy
def ring(*_): raise TimeoutError
def nextMove(a, b):
    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    try:
        while True: pass
    except TimeoutError:
        print(numpy.random.randint(10**9), round(numpy.linalg.det(2 * numpy.eye(3))))
    return 1
"""
    end = run_job(page, "game", rival="awkward", first=True, source=source, seed=1)[-1]
    assert re.fullmatch(r"\d+ 8\n", end["outputs"][0]), end


def the_browsers_limits_give_no_result(page):
    for code, cause in LIMITS.items():
        end = play(page, code)
        assert end["event"] == "error" and cause in end["text"], end
    write_bot(page, "import math\nimport pandas\n")
    page.click("#check")
    expect(page.locator("#check-status")).to_contain_text("No result: bot imports pandas")
    expect(page.locator(".at-fault")).to_have_text("import pandas")


def bots_reach_nothing(page, site):
    with listening() as (address, connections):
        end = play(page, REACHES_OUT % address[1])
        assert end["outputs"][0].count("tried") >= 2, end
        # A rival that waits for the visitor's move is idle, so its worker can be looked into.
        workers = []
        for _ in range(2):
            with page.expect_worker(lambda it: it.url.startswith("data:")) as started:
                page.evaluate(
                    """async () => {
                        const main = document.querySelector("script[type=module]").src;
                        const { startJob } = await import(new URL("jobs.js", main));
                        const game = { rival: "parity", first: true };
                        const isAsked = event => event.event === "turn";
                        await new Promise(go => startJob("game", game, it => isAsked(it) && go()));
                    }"""
                )
            workers.append(started.value)
        targets = ["http://%s:%d/" % address, site.address + "reached.js"]
        assert [worker.evaluate(ESCAPES, targets) for worker in workers] == [[], []]
        page.evaluate("new BroadcastChannel('x').postMessage(1)")
        for worker in workers:
            worker.evaluate("channel.postMessage(1), new Promise(go => setTimeout(go, 200))")
        assert [worker.evaluate("heard") for worker in workers] == [[], []]
        assert not connections() and not [path for path, _ in site.loaded if "reached" in path]


def a_rubric_gives_a_practice_mark(page, site):
    expect(page.locator("#marking")).to_be_hidden()
    site.add("rubric.toml", "[games]\nwieght = 1\n")
    page.reload()
    write_bot(page, "def nextMove(a, b):\n    return b[-1]\n")
    page.click("#mark")
    expect(page.locator("#notice")).to_contain_text("there is no key games.wieght")
    site.add("rubric.toml", "[games]\nopponents = ['ta.py']\nper_opponent = 1\n")
    site.add("ta.py", "import helper")
    page.click("#mark")
    expect(page.locator("#mark-status")).to_contain_text("your teacher's opponents cannot play")
    rubric = "[robustness]\nweight = 0\n[games]\nweight = 0\n"
    site.add(
        "rubric.toml", rubric + "[puzzles]\npositions = 'secret.txt'\ntiers = [20]\nper_tier = 1"
    )
    page.click("#mark")
    expect(page.locator("#mark-status")).to_contain_text(re.compile(r"Practice mark: \S+ of 100"))
    expect(page.locator("#feedback")).to_contain_text("Your teacher has chosen the real puzzles")
    expect(page.frame_locator("#feedback iframe").locator("body")).to_contain_text("of 1 puzzles")
    assert not [path for path, _ in site.loaded if "secret" in path]
    for name in "desktop-dark", "phone-light":
        page.set_viewport_size(DEVICES[name]["viewport"])
        page.emulate_media(color_scheme=DEVICES[name]["color_scheme"])
        assert fits_the_screen(page)
        assert_accessible(page)
        screenshot(page, "static-mark-" + name)


with browser() as chromium, hosting() as site:
    with site.visit(chromium, link="#clock=3") as page:
        page.click("#tab-bot")
        a_loop_loses_on_time_while_the_page_works(page)
    with site.visit(chromium) as page:
        page.click("#tab-bot")
        a_rubric_gives_a_practice_mark(page, site)
        every_game_is_fresh(page)
        a_flood_of_prints_is_cut(page)
        timers_and_numpy_work(page)
        the_browsers_limits_give_no_result(page)
        bots_reach_nothing(page, site)
