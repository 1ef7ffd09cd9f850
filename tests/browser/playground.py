"""Uses the playground as a visitor would. It is given the address and the server's pid."""

import glob
import re
import sys
import time

from chromium import DESKTOP, PHONE, browser, fits_the_screen, screenshot, visit
from playwright.sync_api import expect

address, server = sys.argv[1:]
ORIGIN = address.split("?")[0]
SLEEPS = "import time\ndef nextMove(a, b): print('dozing'); time.sleep(200)"
CRASHES = "def nextMove(a, b):\n    print('<img src=x onerror=alert(1)>')\n    return 1 // 0\n"
expect.set_options(timeout=120000)


def wait_for_bots(count):
    for _ in range(1200):
        lists = glob.glob("/proc/%s/task/*/children" % server)
        try:
            if sum(len(open(path).read().split()) for path in lists) == count:
                return
        except OSError:
            continue
        time.sleep(0.05)
    raise AssertionError("the server never had %d bots" % count)


def cell(page, number):
    return page.locator(".grid").get_by_text(str(number), exact=True)


def expect_turn_after(page, moves):
    expect(page.locator("#moves button")).to_have_text([str(move) for move in moves])
    expect(page.locator("#story")).to_contain_text("Your move")


def new_game(page, rival, opening, seat="first"):
    page.select_option("#rival", rival)
    page.select_option("#seat", seat)
    page.fill("#opening", opening)
    page.click("#start")


def type_move(page, text):
    page.fill("#move", text)
    page.keyboard.press("Enter")


def play_by_hand(page):
    new_game(page, "largest", "4, 5")
    expect_turn_after(page, [4, 5])
    cell(page, 6).hover()
    expect(page.locator(".doomed")).to_have_text(["6", "11"])
    cell(page, 14).hover()
    expect(page.locator("#witness")).to_have_text("Not legal: 14 = 4 + 2×5")
    cell(page, 13).click()
    expect(page.locator("#advice")).to_contain_text("13 = 2×4 + 5")
    type_move(page, "7")
    expect_turn_after(page, [4, 5, 7, 6])
    page.click("#mode-play")
    page.locator("#moves button").nth(2).click()
    expect(page.locator("#story")).to_contain_text("An earlier position")
    expect(page.locator("#moves button").nth(2)).to_be_focused()
    page.click("#undo")
    expect_turn_after(page, [4, 5])
    expect(page.locator("#undo")).to_be_disabled()
    page.click("#hint")
    expect(page.locator(".hinted")).to_have_text("11")
    cell(page, 10).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect_turn_after(page, [4, 5, 11, 7])
    cell(page, 6).click()
    expect_turn_after(page, [4, 5, 11, 7, 6, 3])
    type_move(page, "2")
    expect(page.locator("#story")).to_contain_text("You win")

    new_game(page, "largest", "4, 8")
    expect(page.locator("#refusal")).to_contain_text("8 = 2×4")
    new_game(page, "largest", "999983, 1000000", "second")
    expect_turn_after(page, [999983, 1000000, 999999])
    page.get_by_label("Go to a number").fill("999990")
    page.keyboard.press("Enter")
    cell(page, 999990).click()
    expect_turn_after(page, [999983, 1000000, 999999, 999990, 999998])
    assert fits_the_screen(page)
    new_game(page, "largest", "")
    expect_turn_after(page, [])
    expect(page.locator(".grid > *").first).to_have_text("1")


def pose(page, name):
    new_game(page, "champion", "11, 13")
    expect_turn_after(page, [11, 13])
    type_move(page, "60")
    expect(page.locator("#moves button")).to_have_count(4)
    page.click("#hint")
    expect(page.locator("#hint")).to_have_text("Hint")
    page.locator(".grid .legal").nth(16).hover()
    screenshot(page, name)


def try_a_bot(page):
    page.click("#mode-try")
    assert "def nextMove" in page.input_value("#source")
    new_game(page, "theorist", "")
    expect(page.locator("#story")).to_contain_text("wins: ")

    page.evaluate(
        """source => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([source], "mine.py"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        CRASHES,
    )
    expect(page.locator("#source")).to_have_value(CRASHES)
    page.click("#start")
    expect(page.locator("#logs pre")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("#logs pre")).to_contain_text("return 1 // 0")
    page.click("#check")
    expect(page.locator("#check-status")).to_contain_text("does not pass")
    assert page.locator("#checks pre").count() == 1 and page.locator("img").count() == 0
    screenshot(page, "try-a-bot")

    page.fill("#source", SLEEPS)
    page.click("#check")
    expect(page.locator("#check-status")).to_contain_text("Check 1 of 25")
    wait_for_bots(1)
    page.click("#cancel-check")
    wait_for_bots(0)
    page.click("#start")
    expect(page.locator("#clocks")).to_contain_text(re.compile(r"Your bot2\d[0-7]\."))
    page.click("#stop")
    expect(page.locator("#logs")).to_contain_text("dozing")
    wait_for_bots(0)

    page.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": b"PNG"})
    expect(page.locator("#refusal")).to_contain_text("not a .py file")
    page.reload()
    page.click("#mode-try")
    expect(page.locator("#source")).to_have_value(SLEEPS)
    page.click("#start")
    wait_for_bots(2)


with browser() as chromium:
    for name, device in (("desktop", DESKTOP), ("phone", PHONE)):
        with visit(chromium, address, device, ORIGIN) as page:
            expect_turn_after(page, [])
            play_by_hand(page)
            pose(page, "playground-" + name)
            try_a_bot(page)
        wait_for_bots(0)
