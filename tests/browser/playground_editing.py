"""An author's edits: typed where the page points, in two tabs, and under another name."""

from chromium import browser
from playground import downloaded, drop, expect_code, expect_moves, serving, type_move, write_bot
from playwright.sync_api import expect

CRASHES = (
    "def nextMove(a, b):\n    print('first', *range(2000), 'last', sep='\\n')\n    return b[-1]\n"
)


def the_chosen_rival_plays_the_first_game(page):
    page.select_option("#new-game [name=rival]", "champion")
    type_move(page, 2)
    expect_moves(page, [2, 3])
    expect(page.locator("#played .clocks")).to_contain_text("champion")


def a_mend_is_typed_before_the_line_at_fault(page):
    drop(page, {"mine.py": CRASHES.encode()})
    expect_code(page, CRASHES)
    page.click("#check")
    problem = page.locator("#problems > li").first
    page.wait_for_function(
        "log => log.scrollTop > 0", arg=problem.locator("pre").last.element_handle()
    )
    problem.get_by_role("button", name="Repeat").click()
    expect(page.locator("#verdict")).to_have_text("It fails again.")
    page.reload()
    page.locator("#watched").get_by_role("button", name="Go to line 3").click()
    page.keyboard.type("if not a:\nreturn 5\nif not b: return a[0] + 1\n")
    mend = "if not a:\n        return 5\n    if not b: return a[0] + 1\n    return b[-1]"
    expect_code(page, CRASHES.replace("return b[-1]", mend))
    page.keyboard.press("Control+Enter")
    expect(page.locator("#verdict")).to_contain_text("Fixed")


def results_stay_with_their_file(page):
    page.fill("#file-name", "other.py")
    with page.expect_download() as started:
        page.keyboard.press("Control+s")
    assert started.value.suggested_filename == "other.py"
    expect(page.locator("#check-status")).to_contain_text("changed from mine.py")
    page.locator("#problems").get_by_role("button", name="Go to line 3").first.click()
    expect(page.locator("#notice")).to_contain_text("That line is in mine.py")


def another_tab_loses_no_edit(page, server):
    other = page.context.new_page()
    other.goto(server.address)
    write_bot(other, "# an hour of work")
    other.close()
    page.bring_to_front()
    downloaded(page)
    page.click("#set-aside")
    expect_code(page, "# an hour of work")
    expect(page.locator("#set-aside")).to_be_hidden()


with browser() as chromium, serving() as server, server.visit(chromium) as page:
    the_chosen_rival_plays_the_first_game(page)
    a_mend_is_typed_before_the_line_at_fault(page)
    results_stay_with_their_file(page)
    another_tab_loses_no_edit(page, server)
