"""Files of every make go into the editor and come out again, and no edit is lost unasked."""

from chromium import PHONE, assert_accessible, browser, fits_the_screen
from playground import ask_for_game, downloaded, drop, expect_code, serving, write_bot
from playwright.sync_api import expect

SOURCE = "def nextMove(a, b):\n\traise ValueError('é')\n"
LATIN = "# -*- coding: latin-1 -*-\n" + SOURCE


def choose(page, path, source):
    with open(path, "w", encoding="utf-8") as file:
        file.write(source)
    with page.expect_file_chooser() as asked:
        page.click("#open")
    asked.value.set_files(path)


def the_same_file_is_read_again(page):
    for source in "first = 1\n", "second = 2\n":
        choose(page, "mine.py", source)
        expect_code(page, source)
        # A browser tells of no change if the field still holds the file.
        expect(page.locator("#file")).to_have_value("")


def edits_are_replaced_only_when_asked(page):
    write_bot(page, "edited = 3\n")
    choose(page, "other.py", "other = 4\n")
    expect(page.locator("#replace")).to_contain_text("other.py would replace your edits to mine.py")
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.click("#starter")
    page.keyboard.press("Escape")
    drop(page, {"other.py": b"other = 4\n"}, ".cm-content")
    expect(page.locator("#replace")).to_be_visible()
    expect_code(page, "edited = 3\n")
    assert downloaded(page, "[value=download]") == ("mine.py", b"edited = 3\n")
    expect_code(page, "other = 4\n")
    write_bot(page, "saved = 5\n")
    page.fill("#file-name", "my bot")
    assert downloaded(page) == ("my bot.py", b"saved = 5\n")
    page.click("#starter")
    expect(page.locator("#file-name")).to_have_value("bot.py")


def expect_it_to_run(page, name, line):
    ask_for_game(page, "awkward", "")
    frame = 'File "%s", line %d, in nextMove' % (name, line)
    expect(page.locator("#watched .log button")).to_have_text(frame)
    expect(page.locator("#watched .log")).to_contain_text("ValueError: é")
    expect(page.locator(".at-fault")).to_contain_text("raise")
    assert fits_the_screen(page)


def every_encoding_is_read(page):
    windows = SOURCE.replace("\n", "\r\n")
    relabelled = LATIN.replace("latin-1", "utf-8")
    cases = [
        (windows.encode("utf-8-sig"), "", windows.encode("utf-8-sig")),
        (windows.encode("utf-16"), "UTF-16", windows.encode()),
        (SOURCE.encode("utf-16-be"), "UTF-16", SOURCE.encode()),
        (SOURCE.encode("cp1252"), "not saved as UTF-8", SOURCE.encode()),
        (LATIN.encode("latin-1"), "latin-1", relabelled.encode()),
    ]
    for number, (saved, note, given_back) in enumerate(cases):
        name = "case%d.py" % number
        drop(page, {name: saved})
        expect(page.locator("#file-name")).to_have_value(name)
        said = page.locator("#file-note").text_content()
        assert note in said and bool(note) == bool(said), said
        expect_it_to_run(page, name, given_back.count(b"\n"))
        assert downloaded(page) == (name, given_back)


def every_name_is_taken(page):
    for given, taken in [
        ('it\'s "my" bot.py', 'it\'s "my" bot.py'),
        ("random.py", "random.py"),
        ("../x.py", "x.py"),
        ("a\nb\u202e.py", "a_b_.py"),
        ("機" * 200 + ".py", "機" * 84 + ".py"),
    ]:
        drop(page, {given: SOURCE.encode()})
        expect(page.locator("#file-name")).to_have_value(taken)
        assert bool(page.locator("#file-note").text_content()) == (given != taken)
        expect_it_to_run(page, taken, 2)


def a_file_of_tabs_is_indented_with_tabs(page):
    page.locator("#watched").get_by_role("button", name="Go to line 2").click()
    page.keyboard.type("if a:\n")
    expect_code(page, SOURCE.replace("\traise", "\tif a:\n\t\traise"))


def a_large_file_is_run_but_not_edited(page):
    downloaded(page)
    large = SOURCE + "#" * (256 * 1024)
    choose(page, "large.py", large)
    expect(page.locator("#draft-state")).to_contain_text("cannot be edited here")
    ask_for_game(page, "awkward", "")
    expect(page.locator("#watched .log")).to_contain_text('File "large.py", line 2')
    assert downloaded(page) == ("large.py", large.encode())
    page.click("#starter")


def what_is_no_bot_is_refused(page):
    write_bot(page, "kept = 6\n")
    for files, cause in [
        ({"a.ipynb": b"{"}, "damaged"),
        ({"a.py": b"\x89PNG\0\0"}, "not text"),
    ]:
        drop(page, files)
        expect(page.locator("#notice")).to_contain_text(cause)
    choose(page, "large.py", "#" * ((20 << 20) + 1))
    expect(page.locator("#notice")).to_contain_text("over the limit of 20M")
    assert_accessible(page)
    expect_code(page, "kept = 6\n")


with browser() as chromium, serving() as server, server.visit(chromium, PHONE) as page:
    page.click("#tab-bot")
    the_same_file_is_read_again(page)
    edits_are_replaced_only_when_asked(page)
    every_encoding_is_read(page)
    every_name_is_taken(page)
    a_file_of_tabs_is_indented_with_tabs(page)
    a_large_file_is_run_but_not_edited(page)
    what_is_no_bot_is_refused(page)
