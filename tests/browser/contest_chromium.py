"""A contest from its first invitation to its static site. It is given the address and a token."""

import contextlib
import os
import re
import subprocess
import sys
import time
import zipfile

from chromium import DESKTOP, PHONE, assert_accessible, browser, fits_the_screen, screenshot, visit
from playwright.sync_api import expect

ADDRESS, ORGANISER = sys.argv[1:]
HOSTILE = "<img src=x onerror=alert(1)>"
BOT = "print('%s')\ndef nextMove(played, remaining, time):\n    return remaining[-1]\n"
expect.set_options(timeout=60000)


def open_page(fragment, device):
    device = {**device, "ignore_https_errors": True}
    pages = visit(chromium, ADDRESS + fragment, device, (ADDRESS, "blob:", "file://"))
    return stack.enter_context(pages)


def inspect(page, name):
    assert fits_the_screen(page), name
    assert page.locator("img, h1 i").count() == 0
    assert_accessible(page)
    screenshot(page, "contest-" + name)


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def agree(place, name, reason=None):
    press(place, name)
    dialog = getattr(place, "page", place).get_by_role("dialog")
    if reason:
        dialog.get_by_role("textbox").fill(reason)
    press(dialog, name)


def upload(page, code, answer):
    file = {"name": "mine.py", "mimeType": "text/plain", "buffer": code.encode()}
    page.set_input_files("#file", file)
    press(page, "Upload")
    expect(page.locator("#upload .answer")).to_contain_text(answer)


def invites():
    organiser.fill("#invite-names", HOSTILE + "\n\nROBOT")
    press(organiser, "Make their links")
    expect(organiser.locator("#invite .answer")).to_contain_text(re.compile("1 link.*called robot"))
    expect(organiser.locator("#invite-names")).to_have_value("ROBOT")
    agree(organiser, "Make a join code")
    expect(organiser.locator("#secrets-text")).to_contain_text("Join code")
    link, code = (
        line.split("\t")[1] for line in organiser.inner_text("#secrets-text").splitlines()
    )
    return link[len(ADDRESS) :], code


def reads_the_rules_and_uploads(page, name):
    assert "token" not in page.url
    tab(page, "Rules")
    expect(page.locator("#rules")).to_contain_text("30 s for each bot")
    inspect(page, name + "-rules")
    with page.expect_download() as starter:
        page.get_by_role("link", name="Download bot.py").click()
    tab(page, "Your bot")
    upload(page, starter.value.path().read_text(), "Version 1 was accepted")
    upload(page, "print('%s')\n1 / 0" % HOSTILE, "Version 1 plays on")
    expect(page.locator("#versions pre")).to_contain_text(re.compile("<img.*ZeroDivision", re.S))
    upload(page, BOT % ("print of " + name), "Version 3 was accepted")


def follows_the_ladder(page, name):
    page.select_option("#practice-rival", "@champion")
    press(page, "Play a practice match")
    expect(page.locator("#practices a")).to_have_count(4)
    expect(page.locator("#my-rating")).to_contain_text("with a rating of")
    expect(page.locator("#my-rating svg")).to_be_visible()
    inspect(page, name + "-me")
    page.locator("#practices a").first.click()
    expect(page.locator("#turning")).to_contain_text(re.compile("Lost at move \\d+: named .* won"))
    page.go_back()
    page.get_by_role("link", name="Lost games").click()
    expect(page.locator("#my-games .good")).to_have_count(0)
    page.locator("#my-games li", has_text="version 3").first.get_by_role("link").click()
    expect(page.locator("#game-name")).to_be_focused()
    expect(page.locator("#logs pre")).to_have_text(["print of " + name])
    page.click("#to-end")
    page.wait_for_url(re.compile("move="))
    page.get_by_text("Appeal against this game").click()
    page.fill("#appeal-message", HOSTILE)
    press(page, "Send the appeal")
    expect(page.locator("#appeal .answer")).to_contain_text("has your appeal")
    inspect(page, name + "-game")
    return page.inner_text("#game-name")


def rules_on(game):
    case = organiser.locator("#cases li", has=organiser.get_by_role("link", name=game, exact=True))
    press(case, "Replay it")
    expect(case).to_contain_text("came out the same")
    inspect(organiser, "organiser")
    agree(case, "Void it", HOSTILE)
    expect(case).to_have_count(0)
    with organiser.expect_download() as entries:
        press(organiser, "Download the entries")
    assert len(zipfile.ZipFile(entries.value.path()).namelist()) == 4


def sees_the_final_and_the_site(page):
    with open("cup/contest.toml", "a") as settings:
        settings.write(time.strftime("[dates]\ndeadline = %FT%TZ\n", time.gmtime()))
    expect(page.locator("#news")).to_have_text("The contest is over.")
    expect(page.locator("#final tbody tr")).to_have_count(3)
    inspect(page, "over")
    expect(page.get_by_role("link", name="Every game of the final")).to_be_visible()
    tab(page, "Your bot")
    expect(page.locator("#my-final")).to_contain_text("Place 1 in the final")
    page.click("#my-final-games")
    expect(page.locator("#bot-name")).to_have_text(HOSTILE)
    page.click("#home")
    page.locator("#standings").get_by_role("link", name="robot").click()
    page.locator("#losses a").first.click()
    expect(page.locator("#verdict")).to_contain_text("robot named 1")

    subprocess.run(["sylver-judge", "contest", "cup", "--site", "public"], check=True)
    page.goto("file://" + os.path.abspath("public/index.html"))
    inspect(page, "site")
    places = page.locator("#standings tbody th").all_inner_texts()
    page.get_by_role("link", name="Every game of the ladder").click()
    expect(page.locator("#standings tbody th")).to_have_text(places)


with browser() as chromium, contextlib.ExitStack() as stack:
    organiser = open_page("#organiser=" + ORGANISER, DESKTOP)
    link, code = invites()
    desktop = open_page(link, DESKTOP)
    expect(desktop.locator("#my-name")).to_have_text(HOSTILE)
    reads_the_rules_and_uploads(desktop, "desktop")

    phone = open_page("#me", PHONE)
    phone.get_by_label("Join code").fill(code.lower())
    phone.get_by_label("Name", exact=True).fill("Zoë")
    inspect(phone, "join")
    press(phone, "Join")
    expect(phone.locator("#my-link")).to_contain_text(ADDRESS + "#token=")
    reads_the_rules_and_uploads(phone, "phone")
    follows_the_ladder(desktop, "desktop")
    game = follows_the_ladder(phone, "phone")
    rules_on(game)

    # Somebody else's link does not quietly take the browser over.
    phone.goto(ADDRESS + link)
    press(phone.get_by_role("dialog"), "Cancel")
    expect(phone.locator("#my-name")).to_have_text("Zoë")
    agree(organiser.locator("#entrants li", has_text="Zoë"), "Revoke")
    expect(phone.locator("#error")).to_contain_text("has been revoked")
    expect(phone.locator("#signed-out")).to_be_visible()
    tab(phone, "Standings")
    expect(phone.locator("#rulings")).to_contain_text(re.compile(game + ", .* is void. <img"))
    inspect(phone, "standings")
    phone.locator("#rulings a").click()
    expect(phone.locator("#game-note")).to_contain_text("does not count")
    expect(phone.locator("#logs pre")).to_have_count(0)
    tab(desktop, "Standings")
    sees_the_final_and_the_site(desktop)
