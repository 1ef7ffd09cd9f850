"""What `_repr_html_` gives, put into a page as a notebook would."""

from pathlib import Path

import sylver_judge
from chromium import DESKTOP, browser, screenshot, visit
from playwright.sync_api import expect

HOSTILE = '"></iframe></script><img src=x onerror=alert(1)>'


def largest(played, remaining):
    return remaining[-1]


def crashes(played, remaining):
    raise ValueError(HOSTILE)


cells = [
    sylver_judge.match(largest, "@champion", opening=[5, 7], games=2, bot_clock={"largest": 5}),
    sylver_judge.match(crashes, "@champion", opening=[5, 7]).games[0],
    sylver_judge.Game([4, 5], max_move=40),
]
notebook = Path("notebook.html").absolute()
notebook.write_text('<meta charset="utf-8">' + "".join(cell._repr_html_() for cell in cells))
expect.set_options(timeout=60000)
with browser() as chromium, visit(chromium, notebook.as_uri(), DESKTOP, "file:") as page:
    match, crash, position = (page.frame_locator("iframe").nth(index) for index in range(3))
    expect(match.locator("#verdict")).to_contain_text("champion won")
    expect(match.locator("#clocks span")).to_have_text(["5.000 s", "30.000 s"])
    match.locator("#forward").click()
    expect(match.locator("#story")).to_contain_text("8 would have won")
    expect(crash.locator("#logs pre")).to_contain_text(HOSTILE)
    expect(crash.locator("#which")).to_be_hidden()
    expect(position.locator("#story")).to_contain_text("Move 2: Player 1 named 5")
    expect(position.locator("#verdict")).to_be_hidden()
    screenshot(page, "notebook")
    match.locator("#which").select_option(index=1)
    expect(match.locator("#clocks b")).to_have_text(["champion", "largest"])
