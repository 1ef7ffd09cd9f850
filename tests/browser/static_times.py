"""Measures the static site for the benchmark, and prints the figures as JSON.

The argument is Pyodide's own package, whose plain start is the baseline for a fresh interpreter.
"""

import json
import os
import shutil
import statistics
import sys
import time

from chromium import browser
from playground import serving, type_move
from playwright.sync_api import expect
from static_site import hosting, run_job

ROUNDS = 7
POSITIONS = ["16,23,36", "16,26,33,62,89,102", "17,19,65"]
COLD_START = (
    """import("./pyodide/pyodide.mjs").then(it => it.loadPyodide()).then(() => postMessage(0))"""
)
TIME_COLD_START = """async () => {
    const [started, worker] = [performance.now(), new Worker("cold.js", { type: "module" })];
    await new Promise(resolve => (worker.onmessage = resolve));
    worker.terminate();
    return (performance.now() - started) / 1000;
}"""
# From asking for a worker to the harness's greeting.
TIME_FRESH_START = """async () => {
    const main = document.querySelector("script[type=module]").src;
    const { Interpreters } = await import(new URL("../site/interpreters.js", main));
    window.interpreters ??= new Interpreters(JSON.parse(settings.textContent).site, () => {});
    await interpreters.openBox();
    const [started, { port1, port2 }] = [performance.now(), new MessageChannel()];
    const { id } = interpreters.start(port2, false);
    const bot = { home: "/bot", files: [], cap: 9, memory: 1e9, disk: 1e6 };
    port1.postMessage({ line: "", bot });
    await new Promise(resolve => (port1.onmessage = ({ data }) => data.line && resolve()));
    interpreters.end(id);
    return (performance.now() - started) / 1000;
}"""
SEARCHES = """import time
def nextMove(played, left):
    started, seen = time.perf_counter(), {}
    for n in range(2_000_000):
        seen[n % 5000] = [m for m in left[:3] if n % m]
    print(time.perf_counter() - started)
    return 1
"""


def medians(*measures):
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds)]


def time_hint(page, moves):
    started = time.perf_counter()
    end = run_job(page, "hint", moves=moves)[-1]
    assert end["outcome"] == "P", end
    return time.perf_counter() - started


def time_python(page):
    end = run_job(page, "game", rival="awkward", first=True, opening="4,5", source=SEARCHES)[-1]
    return float(end["outputs"][0])


with browser() as chromium, hosting() as site, serving() as server:
    with site.visit(chromium) as static, server.visit(chromium) as real:
        static.select_option("#new-game [name=rival]", "champion")
        type_move(static, 4)
        expect(static.locator("#played .chips button")).to_have_count(2)
        figures = {"bytes": sum(size for _, size in site.loaded), "solver": []}
        for moves in POSITIONS:
            both = [lambda p=page, m=moves: time_hint(p, m) for page in (static, real)]
            figures["solver"].append([moves, medians(*both)])
        shutil.copytree(sys.argv[1], os.path.join(site.folder, "pyodide"))
        site.add("cold.js", COLD_START)
        scripts = TIME_FRESH_START, TIME_COLD_START
        figures["start"] = medians(*[lambda it=script: static.evaluate(it) for script in scripts])
        figures["python"] = medians(lambda: time_python(static), lambda: time_python(real))
print(json.dumps(figures))
