"""Games and edits outlast tabs, reloads and the server, and a full server still serves its own."""

from chromium import browser
from playground import (
    LARGEST,
    SLEEPS,
    ask_for_game,
    downloaded,
    expect_code,
    expect_moves,
    expect_turn_after,
    serving,
    start_game,
    type_move,
    write_bot,
)
from playwright.sync_api import expect

RESIGNS = "def nextMove(a, b): return 1\n"
MOVES = [5, 7, 23, 18]


def play_and_edit(page):
    start_game(page, "largest", "5, 7")
    expect_turn_after(page, MOVES[:2])
    type_move(page, MOVES[2])
    expect_turn_after(page, MOVES)
    page.click("#tab-bot")
    write_bot(page, RESIGNS)


def tabs_and_reloads_lose_nothing(page):
    play_and_edit(page)
    ask_for_game(page, "largest", "4", "second")
    expect_moves(page, [4, 5, 1], "#watched")
    page.click("#tab-play")
    type_move(page, 16)
    expect_turn_after(page, MOVES + [16, 13])
    page.click("#tab-bot")
    page.reload()
    expect_code(page, RESIGNS)
    expect_moves(page, [4, 5, 1], "#watched")
    page.click("#tab-play")
    type_move(page, 2)
    expect(page.locator("#played .headline")).to_have_text("You lose.")
    page.reload()
    expect(page.locator("#played .headline")).to_have_text("You lose.")
    page.click("#undo")
    page.click("#undo")
    expect_turn_after(page, MOVES)


def a_rival_that_was_thinking_thinks_again(page, server):
    start_game(page, "sleeper", "7", "second")
    headline = page.locator("#played .headline")
    expect(headline).to_have_text("sleeper is thinking…")
    page.reload()
    expect_moves(page, [7])
    expect(headline).to_have_text("sleeper is thinking…")
    page.click("#pause")
    expect(headline).to_have_text("sleeper is stopped.")
    server.wait_for_bots(0)
    page.click("#pause")
    server.wait_for_bots(1)


def a_full_server_serves_its_own_tabs(page, server):
    tabs = [page] + [page.context.new_page() for _ in range(3)]
    for number, tab in enumerate(tabs[:3], 5):
        # A tab in the background is slowed down.
        tab.bring_to_front()
        tab.goto(server.address)
        start_game(tab, "largest", str(number))
        expect_turn_after(tab, [number])
    fourth = tabs[3]
    fourth.bring_to_front()
    fourth.goto(server.address)
    type_move(fourth, 5)
    expect(fourth.locator("#notice")).to_contain_text("3 games are running")
    page.bring_to_front()
    page.locator("#new-game").evaluate(
        """form => ["9", "11", "5, 7"].forEach(opening => {
            form.elements.opening.value = opening;
            form.requestSubmit();
        })"""
    )
    expect_turn_after(page, [5, 7])
    page.click("#tab-bot")
    ask_for_game(page, "largest", "6", "second")
    expect_moves(page, [6, 5, 1], "#watched")
    page.click("#tab-play")
    type_move(page, 23)
    expect_turn_after(page, MOVES)
    expect(page.locator("#notice")).to_be_hidden()
    tabs[1].reload()
    expect_turn_after(tabs[1], [6])
    for tab in tabs[1:]:
        tab.close()


def a_new_server_takes_the_game_up(page, old):
    old.stop()
    type_move(page, 16)
    expect(page.locator("#notice")).to_contain_text("Run `sylver-judge serve` again")
    with serving(port=old.port) as server:
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text("It prints a new one")
        tab = page.context.new_page()
        tab.goto(old.address)
        expect(tab.get_by_role("heading")).to_contain_text("does not open the playground")
        tab.goto(server.address)
        expect(tab.locator("#notice")).to_contain_text("no rival called largest")
        expect_turn_after(tab, MOVES)
        tab.click("#tab-bot")
        expect_code(tab, RESIGNS)
        tab.close()
    with serving("--max-move", "20", port=old.port) as server:
        page.goto(server.address)
        expect(page.locator("#notice")).to_contain_text("Your last game (5, 7, 23, 18)")
        expect_turn_after(page, [])
        expect(page.locator("#verdict")).to_contain_text("The rules have changed")
    with serving(LARGEST, port=old.port) as server:
        page.goto(server.address)
        type_move(page, 16)
        expect_turn_after(page, MOVES + [16, 13])
        damaged_storage_is_passed_over(page)
        what_the_last_release_stored_is_opened(page)


def damaged_storage_is_passed_over(page):
    keys = page.evaluate("Object.keys(localStorage)")
    assert len(keys) >= 6, keys
    keys += ["sylver-judge " + key for key in ("check", "strength", "mark", "data")]
    for damage in "{", "null", '{"names": ["a", "b"], "opening": [4, 8], "moves": [], "game": {}}':
        page.evaluate("([keys, it]) => keys.forEach(k => sessionStorage[k] = it)", [keys, damage])
        page.reload()
        expect_turn_after(page, [])
        expect(page.locator("#file-name")).to_have_value("largest.py")


def what_the_last_release_stored_is_opened(page):
    page.evaluate(
        """([file, source]) => {
            const rules = JSON.stringify(JSON.parse(settings.textContent).rules);
            const format = {newline: "\\r\\n", hasBom: false};
            const check = {version: {file, source, rules}, checks: [], status: ["It passed."]};
            const draft = {file, source, format, onDisk: "", note: ""};
            for (const [key, value] of Object.entries({draft, check, tab: "bot"}))
                sessionStorage["sylver-judge " + key] = JSON.stringify(value);
        }""",
        ["old.py", RESIGNS],
    )
    page.reload()
    expect(page.locator("#check-status")).to_have_text("It passed.")
    assert downloaded(page) == ("old.py", RESIGNS.replace("\n", "\r\n").encode())


FILL_STORAGE = """for (const store of [localStorage, sessionStorage])
    for (let size = 1 << 23; size; size >>= 1) try { store[size] = "x".repeat(size) } catch {}"""
REFUSE_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})"""


def it_works_without_storage(page, script):
    page.add_init_script(script)
    page.reload()
    page.click("#tab-bot")
    expect(page.locator("#notice")).to_contain_text("storage is full or turned off")
    page.click("#tab-play")
    play_and_edit(page)
    is_asked = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.evaluate(is_asked)
    assert downloaded(page) == ("largest.py", RESIGNS.encode())
    assert not page.evaluate(is_asked)


with open("sleeper.py", "w") as file:
    file.write(SLEEPS)
with browser() as chromium, serving(LARGEST, "sleeper.py") as server:
    for script in FILL_STORAGE, REFUSE_STORAGE:
        with server.visit(chromium) as page:
            it_works_without_storage(page, script)
    with server.visit(chromium) as page:
        tabs_and_reloads_lose_nothing(page)
        a_rival_that_was_thinking_thinks_again(page, server)
        a_full_server_serves_its_own_tabs(page, server)
        a_new_server_takes_the_game_up(page, server)
