"""A bot of several files, a zip and a notebook, on the back end that the argument names."""

import contextlib
import io
import json
import os
import sys
import zipfile

from chromium import assert_accessible, browser
from playground import ask_for_game, downloaded, drop, expect_code, serving, write_bot
from playwright.sync_api import expect
from static_site import hosting

BOT = "import helper\ndef nextMove(a, b):\n    return helper.best()\n"
HELPER = "def best():\n    raise ValueError(list(open('data/book.bin', 'rb').read()))\n"
FILES = {"bot.py": BOT.encode(), "helper.py": HELPER.encode(), "data/book.bin": b"\xff\0"}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def a_zip_is_edited_and_comes_back(page):
    wrapped = {"mine/" + name: data for name, data in FILES.items()}
    drop(page, {"mine.zip": zipped({**wrapped, "__MACOSX/mine/._bot.py": b"junk"})})
    expect_code(page, BOT)
    expect(page.locator("#files option")).to_have_text(["bot.py", "helper.py", "data/book.bin"])
    page.reload()
    ask_for_game(page, "awkward", "")
    expect(page.locator("#watched .log")).to_contain_text("ValueError: [255, 0]")
    expect(page.locator("#file-name")).to_have_value("helper.py")
    expect(page.locator(".at-fault")).to_contain_text("raise ValueError")
    page.get_by_role("button", name='File "bot.py", line 3').click()
    expect_code(page, BOT)
    assert_accessible(page)
    page.select_option("#files", "helper.py")
    write_bot(page, "best = lambda: 1\n")
    name, data = downloaded(page)
    archive = zipfile.ZipFile(io.BytesIO(data))
    unpacked = {name: archive.read(name) for name in archive.namelist()}
    assert (name, unpacked) == ("mine.zip", {**FILES, "helper.py": b"best = lambda: 1\n"})


def a_file_that_the_bot_asks_for_is_added(page):
    drop(page, {"mine.py": BOT.encode()})
    expect(page.locator("#file-name")).to_have_value("mine.py")
    drop(page, {"helper.py": b"def best(): return int(open('best.txt').read())"})
    expect(page.locator("#file-note")).to_contain_text("helper.py was added")
    drop(page, {"best.txt": b"-7"})
    expect(page.locator("#files option")).to_have_text(["mine.py", "helper.py", "best.txt"])
    ask_for_game(page, "awkward", "")
    expect(page.locator("#watched .logs")).to_contain_text("played -7")


def a_file_that_a_browser_renamed_is_marked_at_its_fault(page):
    drop(page, {"mine (1).PY": b"def nextMove(a, b):\n    return b[77]\n"})
    expect(page.locator(".cm-content")).to_contain_text("b[77]")
    ask_for_game(page, "awkward", "")
    expect(page.locator(".at-fault")).to_have_text("return b[77]")


def the_author_says_which_file_is_the_bot(page):
    drop(page, dict.fromkeys(("one.py", "two.py"), b"def nextMove(a, b): return 0\n"))
    expect(page.locator("#file-note")).to_contain_text("cannot tell which file is the bot")
    page.fill("#file-name", "bot.py")
    ask_for_game(page, "awkward", "")
    expect(page.locator("#watched .logs")).to_contain_text("played 0")


def a_notebook_names_its_cell(page):
    sources = ["%matplotlib inline\nimport math", "def nextMove(a, b):\n    return b[9]"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    notebook = json.dumps({"cells": cells, "nbformat": 4}).encode()
    drop(page, {"hw.ipynb": notebook})
    expect(page.locator(".cm-content")).to_contain_text("return b[9]")
    expect(page.locator("#draft-state")).to_contain_text("edit it in Jupyter")
    ask_for_game(page, "awkward", "")
    expect(page.locator("#watched .log")).to_contain_text("IndexError")
    expect(page.locator(".at-fault")).to_have_text("return b[9]")
    assert downloaded(page) == ("hw.ipynb", notebook)


def what_holds_no_bot_changes_nothing(page):
    for files, cause in [
        ({"a.zip": zipped(FILES)[:60]}, "damaged"),
        ({"a.zip": zipped({"bot.py": bytes(21 << 20)})}, "limit of 20M"),
        ({"a.zip": zipped({"report.txt": b"no code"})}, "defines nextMove"),
    ]:
        drop(page, files)
        expect(page.locator("#notice")).to_contain_text(cause)
    expect(page.locator("#file-name")).to_have_value("hw.ipynb")


def serve_opens_the_bot_that_it_was_given(chromium):
    os.makedirs("mine/data")
    for name, data in FILES.items():
        with open("mine/" + name, "wb") as file:
            file.write(data)
    with serving("mine") as server, server.visit(chromium) as page:
        page.click("#tab-bot")
        expect_code(page, BOT)
        page.click("#check")
        expect(page.locator("#check-status")).to_contain_text("mine does not pass")
        write_bot(page, "edited = 1\n")
        page.reload()
        expect_code(page, "edited = 1\n")
        # That page may still be reading the bot's files, so it is left before they change.
        address = page.url
        page.goto("about:blank")
        with open("mine/bot.py", "a") as file:
            file.write("# From another editor.\n")
        page.goto(address)
        page.get_by_role("button", name="Replace", exact=True).click()
        expect_code(page, BOT + "# From another editor.\n")


with browser() as chromium, contextlib.ExitStack() as stack:
    back_end = stack.enter_context({"serve": serving, "static": hosting}[sys.argv[1]]())
    page = stack.enter_context(back_end.visit(chromium))
    a_zip_is_edited_and_comes_back(page)
    a_file_that_the_bot_asks_for_is_added(page)
    a_file_that_a_browser_renamed_is_marked_at_its_fault(page)
    the_author_says_which_file_is_the_bot(page)
    a_notebook_names_its_cell(page)
    what_holds_no_bot_changes_nothing(page)
    if sys.argv[1] == "serve":
        serve_opens_the_bot_that_it_was_given(chromium)
