"""A new author drops in a bot, checks it, repeats its crash on 101, and mends it."""

import os
import re

from chromium import DEVICES, assert_accessible, browser, fits_the_screen, screenshot
from playground import (
    BOTS,
    SLEEPS,
    ask_for_game,
    downloaded,
    drop,
    expect_code,
    expect_moves,
    serving,
    write_bot,
)
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
with open(os.path.join(BOTS, "assumes_small_openings.py"), "rb") as opened:
    CRASHES_ON_101 = opened.read()
FAULTY_LINE = "return list(range(factor + 1, 100))[0]"


def finds_the_crash(page):
    drop(page, {"bestBot.py": CRASHES_ON_101})
    expect(page.locator("#file-name")).to_have_value("bestBot.py")
    page.click("#check")
    expect(page.locator("#check-status")).to_contain_text("bestBot does not pass")
    expect(page.locator("#problems li")).to_have_count(1)
    expect(page.locator("#problems code").first).to_contain_text("match @awkward:101 bestBot.py")
    expect(page.locator(".at-fault")).to_have_text(FAULTY_LINE)


def repeats_the_crash(page):
    page.locator("#problems").get_by_role("button", name="Repeat: rival opens 101").click()
    expect(page.locator("#verdict")).to_have_text("It fails again.")
    expect(page.locator("#watched-title")).to_be_focused()
    expect_moves(page, [101], "#watched")
    expect(page.locator("#watched .grid .last")).to_be_in_viewport()
    expect(page.locator("#watched .log")).to_contain_text("IndexError")
    expect(page.locator("#watched .log")).to_be_in_viewport(ratio=0.9)
    assert fits_the_screen(page)


def mends_the_crash(page):
    page.click(".cm-content")
    page.keyboard.press("Control+Home")
    page.keyboard.insert_text("# Two more lines\n# above the fault.\n")
    expect(page.locator("#verdict")).to_contain_text("The bot has changed")
    expect(page.locator(".at-fault")).to_have_text(FAULTY_LINE)
    page.get_by_role("button", name='File "bestBot.py", line 11, in nextMove').last.click()
    expect(page.locator(".cm-content")).to_be_focused()
    expect(page.locator(".cm-activeLineGutter")).to_have_text("13")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#verdict")).to_have_text("Not fixed: it still fails this check.")
    # The first reaches only as far as the line has wrapped.
    page.keyboard.press("Shift+End")
    page.keyboard.press("Shift+End")
    page.keyboard.insert_text("return 5")
    expect(page.locator(".at-fault")).to_have_count(0)
    page.locator("#problems").get_by_role("button", name="Repeat: rival opens 101").click()
    expect(page.locator("#verdict")).to_contain_text("Fixed: it now passes this check. Run")
    expect(page.locator("#watched .chips button").nth(1)).to_have_text("5")


def a_pass_is_only_for_the_code_that_earned_it(page):
    status = page.locator("#check-status")
    page.click("#check")
    expect(status).to_contain_text("bestBot passes")
    page.click(".cm-content")
    page.keyboard.type("x")
    for verdict in status, page.locator("#verdict"):
        expect(verdict).to_contain_text("The bot has changed")
        expect(verdict).not_to_contain_text("pass")
    page.keyboard.press("Control+z")
    expect(status).to_contain_text("bestBot passes")
    page.click("#starter")
    page.get_by_role("button", name="Replace", exact=True).click()
    expect(status).to_contain_text("The bot has changed")
    page.reload()
    expect(status).to_contain_text("The bot has changed")


def an_edit_that_only_dodges_the_position_is_told(page):
    source = "def nextMove(a, b):\n    assert a[:1] != [5]\n    return b[-1] if b else %d\n"
    write_bot(page, source % 5)
    page.click("#check")
    expect(page.locator("#problems")).to_contain_text("moves first")
    write_bot(page, source % 2)
    page.locator("#problems").get_by_role("button", name="Repeat: moves first").click()
    expect(page.locator("#verdict")).to_contain_text("It passes, but the game went another way")
    expect(page.locator("#check")).to_have_text("Run check")
    downloaded(page)


def a_refused_check_keeps_the_last_results(page):
    before = page.locator("#checking").inner_text()
    refusal = {"status": 403, "json": {"error": "The token is missing or wrong."}}
    page.route("**/api/check*", lambda route: route.fulfill(**refusal), times=1)
    page.click("#check")
    expect(page.locator("#notice")).to_contain_text("token")
    assert page.locator("#checking").inner_text() == before
    page.reload()
    expect(page.locator("#problems")).to_contain_text("moves first")
    expect(page.locator("body")).not_to_contain_text("token")


def what_a_bot_says_stays_text(page):
    source = "def nextMove(a, b):\n    print('%s')\n    raise ValueError('%s')\n" % (MARKUP, MARKUP)
    drop(page, {MARKUP + ".py": source.encode()})
    expect_code(page, source)
    ask_for_game(page, "theorist", "")
    expect(page.locator("#watched .log")).to_contain_text([MARKUP, MARKUP])
    expect(page.locator("#watched .clocks")).to_contain_text(MARKUP)
    expect(page.locator(".at-fault")).to_contain_text("raise ValueError")
    write_bot(page, "def nextMove(a, b):\n    pass\n\nreturn (\n")
    page.click("#check")
    expect(page.locator("#problems")).to_contain_text("SyntaxError")
    expect(page.locator(".at-fault")).to_have_text("return (")
    assert page.locator("img").count() == 0


def a_bot_that_hangs_can_be_stopped(page, server):
    write_bot(page, SLEEPS)
    page.click("#check")
    expect(page.locator("#check-status")).to_contain_text("Check 1 of 25")
    server.wait_for_bots(1)
    page.reload()
    expect(page.locator("#check-status")).to_contain_text("cut short when the page was left")
    server.wait_for_bots(0)
    page.click("#check")
    server.wait_for_bots(1)
    page.click("#check")
    server.wait_for_bots(0)
    page.click("#again")
    expect(page.locator("#watched .to-move")).to_contain_text(re.compile(r"2\d[0-8]\.\d+ s"))
    page.click("#stop")
    expect(page.locator("#watched .logs")).to_contain_text("dozing")
    expect(page.locator("#watched .log").first).to_contain_text("Stack when it was stopped")
    expect(page.locator(".at-fault")).to_contain_text("time.sleep")
    server.wait_for_bots(0)
    page.click("#again")
    server.wait_for_bots(2)


def the_editor_is_no_trap(page):
    write_bot(page, "pass")
    page.focus("#starter")
    page.keyboard.press("Tab")
    expect(page.locator(".cm-content")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#check")).to_be_focused()
    for key in "Shift+Tab", "End", "Tab":
        page.keyboard.press(key)
    expect_code(page, "    pass")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#check")).to_be_focused()


with browser() as chromium, serving("--max-move", "2000") as server:
    with server.visit(chromium) as page:
        finds_the_crash(page)
        for name, device in DEVICES.items():
            page.set_viewport_size(device["viewport"])
            page.emulate_media(color_scheme=device.get("color_scheme", "light"))
            page.reload()
            repeats_the_crash(page)
            screenshot(page, "playground-bot-" + name)
            for summary in page.locator("summary:visible").all():
                summary.click()
            assert fits_the_screen(page)
            assert_accessible(page)
        mends_the_crash(page)
        page.set_viewport_size(DEVICES["desktop-light"]["viewport"])
        a_pass_is_only_for_the_code_that_earned_it(page)
        an_edit_that_only_dodges_the_position_is_told(page)
        a_refused_check_keeps_the_last_results(page)
        what_a_bot_says_stays_text(page)
        the_editor_is_no_trap(page)
        a_bot_that_hangs_can_be_stopped(page, server)
    server.wait_for_bots(0)
