"""A first visit to the static site: little is loaded, and a link leads to a position."""

from chromium import DEVICES, PHONE, assert_accessible, browser, fits_the_screen, screenshot
from playground import expect_moves, expect_turn_after, start_game, type_move
from playwright.sync_api import expect
from static_site import hosting


def plays_with_little_loaded(page, site):
    type_move(page, 5)
    expect(page.locator("#played .chips button")).to_have_count(2)
    start_game(page, "champion", "4, 5")
    page.click("#hint")
    expect(page.locator(".hinted")).to_have_text("11")
    type_move(page, 7)
    expect_turn_after(page, [4, 5, 7, 6])
    assert sum(size for _, size in site.loaded) < 1_000_000, site.loaded


def follows_links(page, site):
    page.goto(site.address + "#position=5,7&cap=100&source=print(1)")
    expect(page.locator("#discard")).to_contain_text("(4, 5, 7, 6)")
    page.get_by_role("button", name="Start the new one").click()
    expect_turn_after(page, [5, 7])
    expect(page.locator("#rules")).to_contain_text("up to 100. That limit is called the cap")
    type_move(page, 101)
    expect(page.locator("#played .advice")).to_contain_text("cannot play 101")
    page.click("#copy-link")
    expect(page.locator("#link a")).to_have_text(site.address + "#position=5,7&cap=100")
    type_move(page, 2)
    expect(page.locator("#played .story")).to_contain_text("champion named 3. You were left with")
    page.reload()
    expect_moves(page, [5, 7, 2, 3])
    for link, cause in [
        ("position=4,8", "8 = 2×4"),
        ("position=<b>", '"<b>" is not a number'),
        ("position=2,3", "game that is over"),
        ("position=" + "5," * 201, "limit of 200 moves"),
        ("cap=2", "cap must be a whole number from 3 to 10,000,000"),
    ]:
        page.goto(site.address + "#" + link)
        expect(page.locator("#notice")).to_contain_text(cause)
        expect_moves(page, [5, 7, 2, 3])
    page.goto(site.address + "#position=")
    expect_turn_after(page, [])
    assert not [path for path, _ in site.loaded if "python" in path or "vendor" in path]


def a_missing_file_is_told_and_tried_again(page):
    page.route("**/python.bin", lambda route: route.fulfill(status=503), times=1)
    start_game(page, "parity", "4, 5, 7", "second")
    expect(page.locator("#notice")).to_contain_text("python.bin could not be loaded")
    page.click("#pause")
    expect_turn_after(page, [4, 5, 7, 6])


with browser() as chromium, hosting() as site:
    with site.visit(chromium) as page:
        plays_with_little_loaded(page, site)
        follows_links(page, site)
        a_missing_file_is_told_and_tried_again(page)
    for name in "desktop-light", "phone-dark":
        with site.visit(chromium, DEVICES[name], "#position=11,13") as page:
            expect_turn_after(page, [11, 13])
            page.click("#sharing summary")
            assert fits_the_screen(page)
            assert_accessible(page)
            screenshot(page, "static-play-" + name)
    with site.visit(chromium, PHONE) as page:
        page.click("#sharing summary")
        page.fill("[name=clock]", "2.5")
        page.keyboard.press("Enter")
        expect(page.locator("#played .clocks")).to_contain_text("2.500 s")
