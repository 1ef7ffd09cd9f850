"""An author learns how strong their bot is."""

import os
import re

from chromium import PHONE, assert_accessible, browser, fits_the_screen, screenshot
from playground import BOTS, LARGEST, drop, expect_code, serving, write_bot
from playwright.sync_api import expect

with open(os.path.join(BOTS, "..", "..", "sample_bots", "searcher.py"), "rb") as opened:
    SEARCHER = opened.read()
with open(LARGEST) as opened:
    WEAK = opened.read()


def measure(page, against):
    page.select_option("#contest [name=against]", index=against)
    page.click("#strength")


def climbs_the_ladder_until_it_is_weaker(page):
    drop(page, {"mine.py": WEAK.encode()})
    expect_code(page, WEAK)
    measure(page, 0)
    expect(page.locator("#strength-status")).to_contain_text("Your bot is weaker than")
    rivals = page.locator("#score-rows th").all_text_contents()
    assert rivals[0] == "random_mover" and "champion" not in rivals, rivals
    expect(page.locator("#score-rows tr").last).to_contain_text(re.compile(r"\d+% ± \d+Weaker"))


def a_lost_game_opens_at_its_mistake(page):
    page.reload()
    loss = page.locator("#mistakes button").first
    named, better = re.search(r"named (\d+), but (\d+) would", loss.text_content()).groups()
    loss.click()
    expect(page.locator("#verdict")).to_contain_text("Here your bot named %s," % named)
    expect(page.locator("#watched .hinted.legal")).to_have_text(better)
    expect(page.locator("#watched [aria-current] + button")).to_have_text(named)
    assert fits_the_screen(page)
    assert_accessible(page)
    screenshot(page, "playground-strength")
    moves = page.locator("#watched .chips button").all_text_contents()
    page.click("#again")
    expect(page.locator("#verdict")).to_contain_text("Repeat plays it again")
    expect(page.locator("#watched .chips button")).to_have_text(moves)


def is_compared_with_its_previous_version(page):
    drop(page, {"mine.py": SEARCHER})
    expect(page.locator("#strength-status")).to_contain_text("The bot has changed")
    measure(page, 1)
    status = page.locator("#strength-status")
    expect(status).to_have_text("Your bot is stronger than the previous version.")
    write_bot(page, "def nextMove(a, b)")
    measure(page, 1)
    expect(status).to_contain_text("failed before it could play")
    write_bot(page, "import time\ndef nextMove(a, b): time.sleep(0.2); return b[-1]")
    measure(page, 2)
    expect(page.locator("#score-rows")).to_contain_text("Not finished")
    page.click("#strength")
    expect(status).to_have_text("Cancelled before the end.")


with browser() as chromium, serving() as server, server.visit(chromium, PHONE) as page:
    climbs_the_ladder_until_it_is_weaker(page)
    a_lost_game_opens_at_its_mistake(page)
    is_compared_with_its_previous_version(page)
    server.wait_for_bots(0)
