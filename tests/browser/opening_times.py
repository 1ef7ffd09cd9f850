"""For the benchmark: the median seconds that each kind of page takes to open, on each site."""

import json
import statistics
import sys

from chromium import DESKTOP, browser

# Each with what shows that it is ready for use.
PAGES = [
    ("the standings", "index.html", "#standings a"),
    ("a bot", "bots/team10.html", "#losses a"),
    ("a game", "matches/team10--team11.html#game=7&move=2", "#moves [aria-current]"),
]
# From the start of the navigation to the end of the first frame that is ready.
WATCH = """window.opened = new Promise((resolve) => {
    const look = () => document.readyState !== "loading" && document.querySelector(%s)
        ? setTimeout(() => resolve(performance.now() / 1000)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""


def time_to_open(context, address, sign):
    page = context.new_page()
    page.add_init_script(WATCH % json.dumps(sign))
    page.goto(address)
    seconds = page.evaluate("opened")
    page.close()
    return seconds


with browser() as chromium:
    context = chromium.new_context(**DESKTOP)
    times = []
    for name, path, sign in PAGES:
        addresses = ["file://%s/%s" % (site, path) for site in sys.argv[1:]]
        rounds = [[time_to_open(context, one, sign) for one in addresses] for _ in range(15)]
        times.append((name, [statistics.median(site) for site in zip(*rounds)]))
    print(json.dumps(times))
