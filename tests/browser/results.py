"""Reads a small league as an entrant would. It is given the folder with the site and the page."""

import functools
import http.server
import re
import sys
import threading

from chromium import (
    DESKTOP,
    DEVICES,
    assert_accessible,
    browser,
    fits_the_screen,
    screenshot,
    visit,
)
from playwright.sync_api import expect

FOLDER = "file://" + sys.argv[1]
HOSTILE = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60000)


def inspect(page, name):
    assert fits_the_screen(page), name
    assert_accessible(page)
    screenshot(page, name)


def open_bot(page, name):
    page.locator("#home").click()
    page.locator("#standings").get_by_role("link", name=name, exact=True).click()
    expect(page.locator("#bot-name")).to_have_text(name)


def find_the_losing_move(page, name):
    expect(page.locator("h1")).to_have_text("<i>League</i>")
    inspect(page, name + "-front")
    open_bot(page, "largest")
    page.select_option("#rival", label="champion")
    expect(page.locator("#losses li")).to_have_count(4)
    page.wait_for_url(re.compile("rival=champion"))
    inspect(page, name + "-bot")
    link = page.locator("#losses li", has_text="named 23, where 8 would have won").last.locator("a")
    game = link.inner_text().split(" against")[0]
    link.press("Enter")
    expect(page.locator("#game-name")).to_have_text(game)
    expect(page.locator("#game-name")).to_be_focused()
    expect(page.locator("#story")).to_contain_text(re.compile("largest named 23.*8 would have won"))
    expect(page.locator("#moves [aria-current]")).to_have_text("23?")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".grid .last")).to_have_text("8")
    expect(page.locator(".grid .removed")).to_have_text(["13", "16", "18"])
    page.wait_for_url(re.compile("move=2"))
    inspect(page, name + "-game")
    address = page.url
    page.go_back()
    expect(link).to_be_focused()
    expect(page.locator("#rival")).to_have_value("champion")
    return address, game


def buttons_stay_put(page):
    page.click("#to-start")
    place = page.locator("#forward").bounding_box()
    for _ in range(30):
        page.mouse.click(place["x"] + 9, place["y"] + 9)
        assert page.locator("#forward").bounding_box() == place
    expect(page.locator("#forward")).to_be_disabled()
    expect(page.locator("#forward")).to_be_focused()


def forfeits_have_a_step(page):
    open_bot(page, "hangs")
    page.select_option("#how", "timeout")
    page.select_option("#rival", label="largest")
    expect(page.locator("#losses li")).to_have_count(4)
    page.locator("#losses a").first.click()
    expect(page.locator("#story")).to_contain_text("Forfeit: hangs ran out of time")
    expect(page.locator("#clocks > div", has_text="hangs")).to_contain_text("0.000 s")
    expect(page.locator("#moves [aria-current]")).to_have_text("Forfeit")
    page.click("#back")
    expect(page.locator("#clocks > div", has_text="hangs")).to_contain_text("2.000 s")
    page.get_by_role("button", name="Next loss").focus()
    # Into the next round, which on a site is another file.
    for _ in range(3):
        game = page.inner_text("#game-name")
        page.keyboard.press("Enter")
        expect(page.locator("#game-name")).not_to_have_text(re.compile("^(%s)?$" % game))
        expect(page.locator("#later-game")).to_be_focused()
        expect(page.locator("#games [aria-current]")).to_contain_text("lost: out of time")
    expect(page.locator("#later-game")).to_be_disabled()
    page.click("#to-losses")
    expect(page.locator("#how")).to_have_value("timeout")
    expect(page.locator("#losses a").nth(3)).to_be_focused()


def text_stays_text(page):
    open_bot(page, HOSTILE)
    page.locator("#losses a").first.click()
    log = page.locator("#logs pre").first
    expect(log).to_contain_text(
        re.compile("</script><script>alert.*LAST WORDS.*ZeroDivision", re.S)
    )
    assert page.locator("img, h1 i").count() == 0
    assert_accessible(page)


def addresses_last(page, front, game):
    number = game.split()[1]
    page.goto(front)
    page.goto(front + "#game=" + number)
    expect(page.locator("#game-name")).to_have_text(game)
    expect(page.locator("#score a")).to_have_text(["champion", "largest"])
    page.goto(front + "#match=largest--champion")
    expect(page.locator("#games a").first).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="Next game").click()
    expect(page.locator("#games a").nth(1)).to_have_attribute("aria-current", "true")
    page.goto(front)
    page.fill("#go-to", "999")
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_contain_text("Game 999 is not here")
    expect(page.locator("#replay")).to_be_hidden()


def results_are_told_from_the_side_that_was_chosen(page, front, name):
    page.goto(front)
    for bot, rival in (("champion", "largest"), ("largest", "champion")):
        page.click("#home")
        cell = page.locator('#crosstable a[aria-label$=", %s against %s"]' % (bot, rival))
        won, lost = cell.text_content().split(":")
        assert won != lost and int(won) + int(lost) == 4
        cell.click()
        for _ in range(2):
            expect(page.locator("#score a")).to_have_text([bot, rival])
            expect(page.locator("#score b")).to_have_text([won, lost])
            expect(page.locator("#games a", has_text="won")).to_have_count(int(won))
            expect(page.locator("#games a", has_text="lost")).to_have_count(int(lost))
            page.locator("#games a").last.click()
            expect(page.locator("#games a").last).to_have_attribute("aria-current", "true")
            expect(page.locator("#story")).to_contain_text("starts from 5, 7")
    screenshot(page, name + "-pair")
    page.locator("#score a").first.click()
    page.locator('#rivals a[aria-label*="against champion"]').last.click()
    expect(page.locator("#score a")).to_have_text(["largest", "champion"])
    expect(page.locator("#games-title")).to_contain_text("for largest")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


handler = functools.partial(QuietHandler, directory=sys.argv[1])
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
SERVED = "http://127.0.0.1:%d/" % server.server_port
FRONTS = [FOLDER + "site/index.html", FOLDER + "page.html", SERVED + "site/"]

with browser() as chromium:
    for front, (name, device) in zip(FRONTS, DEVICES.items()):
        with visit(chromium, front, device, (FOLDER, SERVED)) as page:
            address, game = find_the_losing_move(page, "results-" + name)
            page.goto(address)
            buttons_stay_put(page)
            forfeits_have_a_step(page)
            text_stays_text(page)
            addresses_last(page, front, game)
            results_are_told_from_the_side_that_was_chosen(page, front, "results-" + name)

    # The fourth device differs from the third only in its colours.
    with visit(chromium, FRONTS[0], DEVICES["phone-dark"], FOLDER) as page:
        address, game = find_the_losing_move(page, "results-phone-dark")
        text_stays_text(page)

    # An address is the same in the publication before the ranks moved.
    with visit(chromium, address.replace("/site/", "/before/"), DESKTOP, FOLDER) as page:
        expect(page.locator("#game-name")).to_have_text(game)
        expect(page.locator(".grid .last")).to_have_text("8")
        page.goto(page.url.split("#")[0] + "#game=999")
        expect(page.locator("#error")).to_contain_text("Game 999 is not here")
        expect(page.locator("#replay")).to_be_hidden()
