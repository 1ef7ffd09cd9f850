"""Reads the results of forty bots, a game of thousands of moves, and bots with several versions.

It is given their folder.
"""

import re
import sys

from chromium import DESKTOP, PHONE, assert_accessible, browser, fits_the_screen, screenshot, visit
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


def the_crosstable_is_numbered_by_rank(page):
    ranks = page.locator("#standings tbody td:first-child").all_text_contents()
    rows, columns = (
        [text.split(".")[0] for text in page.locator(selector).all_text_contents()]
        for selector in ("#crosstable tbody th", "#crosstable thead th")
    )
    assert rows == columns and len(set(ranks)) < len(set(rows)) == 40
    assert [re.sub("[a-z]", "", label) for label in rows] == ranks


def the_list_of_losses_keeps_its_place(page):
    """It returns to the 51st loss, which a list of the usual length would not show."""
    losses = page.locator("#losses a")
    first, second = (losses.nth(at).inner_text().split(" against")[0] for at in (49, 50))
    losses.nth(49).click()
    expect(page.locator("#game-name")).to_have_text(first)
    page.get_by_role("button", name="Next loss").click()
    expect(page.locator("#game-name")).to_have_text(second)
    page.click("#to-losses")
    loss = losses.nth(50)
    expect(loss).to_contain_text(second + " against")
    expect(loss).to_be_focused()
    expect(loss).to_be_in_viewport()


def a_match_links_to_every_round(page):
    page.locator('#rivals a[aria-label$="round 1"]').first.click()
    rounds = page.locator("#rounds a")
    expect(rounds).to_contain_text(["All rounds", "Round 1", "Round 2", "Round 3"])
    for index, games in ((3, 20), (0, 60)):
        rounds.nth(index).click()
        expect(rounds.nth(index)).to_have_attribute("aria-current", "page")
        expect(page.locator("#games a")).to_have_count(games)
        expect(page.locator("#score a").first).to_contain_text("team_39")
    assert_accessible(page)


def typed_names_are_found(page, front):
    for typed, name in (("mediumBot", "mediumBot"), ("tom & JERRY", "Tom & Jerry")):
        page.goto(front + "#bot=" + typed)
        expect(page.locator("#bot-name")).to_have_text(name)
    for names in (["Tom & Jerry", "mediumBot"], ["mediumBot", "Tom & Jerry"]):
        page.goto(front + "#match=" + "--".join(names).upper())
        expect(page.locator("#score a")).to_have_text(names)
    page.goto(front + "#bot=medium")
    expect(page.locator("#error")).to_contain_text("not in these standings")


def addresses_outlive_new_versions(page, front):
    """The publication v1 has one version of each bot, and v3 has two."""

    def address_of(selector):
        return page.locator(selector).first.evaluate("link => link.href").replace("/v1", "/v3")

    page.goto(front + "#bot=mediumBot")
    match, loss = address_of("#rivals .result"), address_of("#losses a")
    bot, game = page.url.replace("/v1", "/v3"), page.inner_text("#losses a").split(" against")[0]
    page.goto(loss)
    expect(page.locator("#game-name")).to_have_text(game)
    expect(page.locator("#score a").first).to_contain_text("mediumBot (")
    assert re.search("game=[^&]+", loss)[0] in page.url
    page.click("#to-losses")
    expect(page.locator("#losses a").first).to_be_focused()
    by_number = front.replace("/v1", "/v3") + "#game=1"
    for address, count, view in ((bot, 2, "#bot"), (match, 3, "#match"), (by_number, 3, "#replay")):
        page.goto(address)
        expect(page.locator("#choices a")).to_have_count(count)
        screenshot(page, "results-choice")
        page.locator("#choices a").last.click()
        expect(page.locator(view)).to_be_visible()


with browser() as chromium:
    for front, device in (("page.html", PHONE), ("site/index.html", DESKTOP)):
        with visit(chromium, FOLDER + front, device, FOLDER) as page:
            expect(page.locator("#crosstable .result")).to_have_count(1560)
            nothing_is_cut(page, "th.name")
            assert fits_the_screen(page)
            assert not re.search(r"-0\b", page.inner_text("#standings"))
            the_crosstable_is_numbered_by_rank(page)
            cross_by_keyboard(page)
            page.fill("#find", "TEAM_38")
            page.locator("#standings a:visible").click()
            expect(page.locator("#losses li")).to_have_count(50)
            page.click("#more")
            expect(page.locator("#losses a").nth(50)).to_be_focused()
            the_list_of_losses_keeps_its_place(page)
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
        a_match_links_to_every_round(page)
        for front in ("v1-site/index.html", "v1.html"):
            typed_names_are_found(page, FOLDER + front)
            addresses_outlive_new_versions(page, FOLDER + front)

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
