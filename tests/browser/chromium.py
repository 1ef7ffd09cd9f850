"""Opens pages in headless Chromium, and fails on a script error or a request that leaves them."""

import contextlib
import os
import shutil

from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark", "has_touch": True}
DESKTOP = {"viewport": {"width": 1100, "height": 800}}
DEVICES = {
    "desktop-light": DESKTOP,
    "desktop-dark": {**DESKTOP, "color_scheme": "dark"},
    "phone-light": {**PHONE, "color_scheme": "light"},
    "phone-dark": PHONE,
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextlib.contextmanager
def browser():
    with sync_playwright() as playwright:
        # The headless shell opens no window, so it needs much less CPU time than the browser.
        names = ["chromium-headless-shell", "chromium", "chromium-browser"]
        path = next(filter(None, map(shutil.which, names)), None)
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextlib.contextmanager
def visit(chromium, address, device, may_load):
    page = chromium.new_context(**device).new_page()
    page.set_default_timeout(120000)
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith(may_load) or problems.append(sent.url))
    page.goto(address)
    yield page
    assert not problems, problems
    page.close()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_accessible(page):
    """By every rule of axe that is on by default."""
    if page.evaluate("typeof axe") == "undefined":
        with open(os.environ["SYLVER_TEST_AXE"]) as source:
            page.evaluate(source.read())
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    found = [
        (one["id"], node["html"], node["failureSummary"])
        for one in violations
        for node in one["nodes"]
    ]
    assert not found, found[:5]


def screenshot(page, name):
    """Only if SYLVER_TEST_SCREENSHOTS names a folder."""
    folder = os.environ.get("SYLVER_TEST_SCREENSHOTS")
    if folder:
        page.screenshot(path=os.path.join(folder, name + ".png"), full_page=True)
