"""A newcomer plays by hand: with a pointer, with a keyboard, and on a phone."""

import contextlib
import shutil

from chromium import DEVICES, PHONE, assert_accessible, browser, fits_the_screen, screenshot
from playground import (
    LARGEST,
    ask_for_game,
    cell,
    expect_moves,
    expect_turn_after,
    serving,
    start_game,
    type_move,
)
from playwright.sync_api import Error, expect

LONG_NAME = "<img src=x onerror=alert(1)> " + "long" * 12


def record_notes(page):
    """Returns a function that gives all that has been said under the controls since."""
    page.evaluate(
        """() => {
            const notes = document.querySelector("#played .notes");
            const said = (window.said = []);
            new MutationObserver(() => said.push(notes.textContent))
                .observe(notes, {subtree: true, childList: true, characterData: true});
        }"""
    )
    return lambda: " ".join(page.evaluate("said"))


def learns_the_rules_and_wins(page):
    page.select_option("#new-game [name=rival]", "largest")
    page.click("#tab-bot")
    page.get_by_role("link", name="How to play").click()
    expect(page.locator("#rules")).to_be_focused()
    left = page.locator("#rules .legal").all_text_contents()
    page.click("#example")
    expect_turn_after(page, [4, 5])
    expect(page.locator("#played .legal")).to_have_text(left)
    cell(page, 6).hover()
    expect(page.locator(".doomed")).to_have_text(["6", "11"])
    cell(page, 14).hover()
    expect(page.locator("#played .preview")).to_have_text("14 = 4 + 2×5, so it is gone.")
    cell(page, 13).click()
    expect(page.locator("#played .advice")).to_contain_text("13 = 2×4 + 5")
    type_move(page, "six")
    expect(page.locator("#played .advice")).to_contain_text("is not a number")
    expect(page.locator("#move")).to_have_value("six")
    page.fill("#move", "")
    said = record_notes(page)
    cell(page, 11).click()
    expect_turn_after(page, [4, 5, 11, 7])
    expect(page.locator("#played .notes")).to_have_text("")
    type_move(page, 6)
    expect_turn_after(page, [4, 5, 11, 7, 6, 3])
    expect(page.locator("#move")).to_have_value("")
    cell(page, 2).click()
    expect(page.locator("#played .story")).to_have_text(
        "You win. You named 2. largest was left with only 1."
    )
    assert not any(words in said() for words in ["legal", "already", "cannot", "gone"]), said()


def loses_and_undoes_by_keyboard(page):
    start_game(page, "largest", "4, 5")
    expect_turn_after(page, [4, 5])
    page.focus("#pause")
    page.keyboard.press("Tab")
    expect(cell(page, 6)).to_be_focused()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect_turn_after(page, [4, 5, 7, 6])
    expect(cell(page, 7)).to_be_focused()
    expect(page.locator("#played .notes")).to_have_text("")
    page.keyboard.press("PageUp")
    expect(cell(page, 7)).to_be_focused()
    for _ in range(6):
        page.keyboard.press("ArrowLeft")
    expect(page.locator("#played .preview")).to_have_text("Whoever names 1 loses.")
    page.keyboard.press("Enter")
    story = page.locator("#played .story")
    expect(story).to_have_text("You lose. largest named 6. You named 1, and whoever names 1 loses.")
    expect(page.locator("#played .legal")).to_have_text(["2", "3"])
    page.focus("#undo")
    for moves in [4, 5, 7, 6], [4, 5], [4, 5]:
        page.keyboard.press("Enter")
        expect_turn_after(page, moves)
        expect(page.locator("#undo")).to_be_focused()
        expect(page.locator("#played .grid [tabindex='0']")).not_to_have_text("1")
    expect(page.locator("#undo")).to_be_disabled()
    type_move(page, 3)
    expect(story).to_have_text("You lose. largest named 2. You were left with only 1.")
    page.locator("#played .chips button").last.focus()
    page.keyboard.press("ArrowLeft")
    expect(story).to_contain_text("Looking back: move 3 of 4")
    expect(page.locator("#played .chips button").nth(2)).to_be_focused()
    page.focus("#tab-play")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#tab-bot")).to_be_focused()
    expect(page.locator("#check")).to_be_visible()
    page.keyboard.press("ArrowLeft")


def gets_no_hint_for_a_position_that_has_passed(page):
    def undo():
        page.click("#undo")
        expect_turn_after(page, [5, 7])

    def move():
        type_move(page, 8)
        expect_turn_after(page, [5, 7, 23, 18, 8, 11])

    def look_back():
        page.click("#played .back")
        page.click("#played .forward")

    def start_again():
        start_game(page, "largest", "5, 9")
        expect_turn_after(page, [5, 9])

    held = []
    for leave in undo, move, look_back, start_again:
        start_game(page, "largest", "5, 7")
        expect_turn_after(page, [5, 7])
        type_move(page, 23)
        expect_turn_after(page, [5, 7, 23, 18])
        page.route("**/api/hint*", lambda route: held.append(route), times=1)
        with page.expect_request("**/api/hint*"):
            page.click("#hint")
        leave()
        said = record_notes(page)
        # The page may have hung up already.
        with contextlib.suppress(Error):
            held.pop().fulfill(body='{"event": "end", "move": 2, "text": "Too late."}\n')
        page.click("#hint")
        expect(page.locator("#hint")).to_be_enabled()
        assert "Too late" not in said() and not held, leave
    start_game(page, "largest", "4, 5")
    expect_turn_after(page, [4, 5])
    page.click("#hint")
    expect(page.locator(".hinted")).to_have_text("11")
    type_move(page, 7)
    expect_turn_after(page, [4, 5, 7, 6])
    expect(page.locator(".hinted")).to_have_count(0)


def plays_among_a_million(page):
    start_game(page, "largest", "999983, 1000000", "second")
    moves = [999983, 1000000, 999999]
    expect_turn_after(page, moves)
    ask_for_game(page, "largest", "4, 8", form="#new-game")
    expect(page.locator("#notice")).to_contain_text("8 = 2×4")
    page.locator("#played").get_by_label("Go to a number").fill("999990")
    page.keyboard.press("Enter")
    cell(page, 999990).click()
    expect_turn_after(page, moves + [999990, 999998])
    expect(page.locator("#notice")).to_be_hidden()


def nothing_moves_between_turns(page):
    """Each frame is measured, from a million numbers down to the last."""
    start_game(page, LONG_NAME, "")
    expect(page.locator("#played .clocks")).to_contain_text(LONG_NAME)
    page.evaluate(
        """() => {
            const parts = "#played > :not(.logs), #turn > *, #played .board > *, #new-game, #rules";
            const place = part => [part.offsetLeft, part.offsetTop, part.offsetHeight];
            window.layouts = new Set();
            const measure = () => {
                layouts.add(JSON.stringify([...document.querySelectorAll(parts)].map(place)));
                requestAnimationFrame(measure);
            };
            measure();
        }"""
    )
    moves = []
    for mine, reply in (999983, 5), (4, 11):
        type_move(page, mine)
        moves += [mine, reply]
        expect_turn_after(page, moves)
        page.tap("#hint")
        expect(page.locator("#hint")).to_be_enabled()
        assert fits_the_screen(page)
    cell(page, 13).tap()
    expect(page.locator("#played .advice")).to_contain_text("cannot play")
    page.tap("#played .back")
    page.tap("#played .forward")
    page.tap("#pause")
    expect(page.locator("#pause")).to_be_disabled()
    cell(page, 3).tap()
    expect_moves(page, moves + [3, 2])
    expect(page.locator("#played .headline")).to_have_text("You lose.")
    page.tap("#undo")
    expect_turn_after(page, moves)
    layouts = page.evaluate("[...layouts]")
    assert len(layouts) == 1, layouts


def a_game_is_left_only_when_asked(page):
    start_game(page, "largest", "5, 7")
    expect(page.locator("#played .story")).to_be_focused()
    expect(page.locator("#played .story")).to_be_in_viewport(ratio=1)
    type_move(page, 23)
    expect_turn_after(page, [5, 7, 23, 18])
    page.click("#example")
    page.keyboard.press("Enter")
    expect_turn_after(page, [5, 7, 23, 18])
    page.click("#example")
    page.get_by_role("button", name="Start the new one").click()
    expect_turn_after(page, [4, 5])
    expect(page.locator("#played .story")).to_be_focused()


def the_last_move_is_told_whole(page):
    start_game(page, LONG_NAME, "999983", "second")
    expect(page.locator("#played .last-move")).to_contain_text("legal")
    for width in 360, 900, 1024, 1220:
        page.set_viewport_size({"width": width, "height": 700})
        assert page.locator("#played .last-move").evaluate(
            "e => e.scrollHeight <= e.offsetHeight + 1"
        )


def pose(page, name):
    start_game(page, "largest", "11, 13")
    expect_turn_after(page, [11, 13])
    type_move(page, 40)
    expect(page.locator("#played .chips button")).to_have_count(4)
    page.locator("#played .legal").nth(16).hover()
    assert_accessible(page)
    screenshot(page, "playground-play-" + name)


shutil.copy(LARGEST, LONG_NAME + ".py")
with browser() as chromium, serving(LARGEST, LONG_NAME + ".py") as server:
    with server.visit(chromium) as page:
        learns_the_rules_and_wins(page)
        loses_and_undoes_by_keyboard(page)
        gets_no_hint_for_a_position_that_has_passed(page)
        plays_among_a_million(page)
    for width in 320, 390:
        with server.visit(chromium, {**PHONE, "viewport": {"width": width, "height": 700}}) as page:
            nothing_moves_between_turns(page)
    with server.visit(chromium, PHONE) as page:
        a_game_is_left_only_when_asked(page)
        the_last_move_is_told_whole(page)
    for name in "desktop-light", "phone-dark":
        with server.visit(chromium, DEVICES[name]) as page:
            pose(page, name)
    server.wait_for_bots(0)
