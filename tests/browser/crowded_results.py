"""Reads the results of forty bots, and a game of thousands of moves. It is given their folder."""

import re
import sys

from chromium import DESKTOP, PHONE, assert_accessible, browser, fits_the_screen, visit
from playwright.sync_api import expect

FOLDER = "file://" + sys.argv[1]
expect.set_options(timeout=60000)


def nothing_is_cut(page, selector):
    cut = "all => all.filter(one => one.scrollWidth > one.clientWidth).length"
    assert page.locator(selector).count() >= 40 and page.eval_on_selector_all(selector, cut) == 0


def is_in_sight(page, box, child):
    outer, inner = (page.locator(one).bounding_box() for one in (box, box + " " + child))
    return (
        outer["y"] <= inner["y"] + 1
        and inner["y"] + inner["height"] <= outer["y"] + outer["height"] + 1
    )


def cross_by_keyboard(page):
    assert (
        page.eval_on_selector_all("#crosstable a", "all => all.filter(a => a.tabIndex >= 0).length")
        == 1
    )
    page.locator("#standings a").last.focus()
    for key in ("Tab", "ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    # Past the second bot's empty cell against itself.
    cell = page.locator("#crosstable tbody tr").nth(1).locator("td").nth(2).locator("a")
    expect(cell).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#turning")).to_contain_text("not judged")
    expect(page.locator("#moves .unjudged").first).to_be_visible()
    page.go_back()
    expect(cell).to_be_focused()


with browser() as chromium:
    for front, device in (("page.html", PHONE), ("site/index.html", DESKTOP)):
        with visit(chromium, FOLDER + front, device, FOLDER) as page:
            expect(page.locator("#crosstable .result")).to_have_count(1560)
            nothing_is_cut(page, "th.name")
            assert fits_the_screen(page)
            assert not re.search(r"-0\b", page.inner_text("#standings"))
            cross_by_keyboard(page)
            page.fill("#find", "TEAM_38")
            page.locator("#standings a:visible").click()
            expect(page.locator("#losses li")).to_have_count(50)
            page.click("#more")
            expect(page.locator("#losses a").nth(50)).to_be_focused()
            page.goto(FOLDER + front + "#game=46800")
            expect(page.locator("#verdict")).to_contain_text("team_39 crashed")

    with visit(chromium, FOLDER + "site/index.html", DESKTOP, FOLDER) as page:
        page.locator("#standings a", has_text="team_39").click()
        # More than one part holds its losses, and the forfeit is the last of them.
        lost = int(
            re.search(r"lost ([\d,]+)", page.locator("#loss-count", has_text="lost").inner_text())[
                1
            ].replace(",", "")
        )
        for count in (100, 200, 400, 800, lost):
            page.click("#more")
            expect(page.locator("#losses li")).to_have_count(count)
        assert lost > 1000
        page.select_option("#how", "forfeit")
        expect(page.locator("#losses a")).to_have_text([re.compile("Game 46800 ")])
        assert_accessible(page)

    with visit(chromium, FOLDER + "long-site/index.html#game=1", PHONE, FOLDER) as page:
        for step in (1, 2500, 2700, 40):
            page.locator("#step").fill(str(step))
            expect(page.locator("#story")).to_contain_text("Move {:,}:".format(step))
            assert is_in_sight(page, "#moves", "[aria-current]") and is_in_sight(
                page, ".grid", ".last"
            )
        page.locator("#moves [aria-current]").press("End")
        expect(page.locator("#moves [aria-current]")).to_be_focused()
        expect(page.locator(".grid .legal")).to_have_text(["1"])
        assert_accessible(page)
        page.goto(FOLDER + "long.html#game=1")
        expect(page.locator("#turning")).to_contain_text("too many for this page")
