"""An invitation, two uploads and an appeal in Firefox. It is given the address and a token."""

import os
import sys

from firefox import Firefox

ADDRESS, ORGANISER = sys.argv[1:]


def click(selector):
    """The page may be drawing that element again, so it is found and clicked in one step."""
    firefox.execute_script("document.querySelector(arguments[0]).click()", selector)


def upload(name, code, answer):
    with open(name, "w") as file:
        file.write(code)
    firefox.find("#file").send_keys(os.path.abspath(name))
    firefox.find("#upload button").click()
    firefox.wait_for("#upload .answer", answer)


def inspect(name):
    assert firefox.execute_script("return document.documentElement.scrollWidth <= innerWidth"), name
    firefox.screenshot("contest-firefox-" + name)


def whole_visit(name):
    firefox.get(ADDRESS + "#organiser=" + ORGANISER)
    firefox.wait_for("#view-manage:not([hidden]) #entrants", "robot")
    firefox.find("#invite-names").send_keys(name)
    firefox.find("#invite button").click()
    firefox.wait_for("#secrets-text", name)
    firefox.get(firefox.find("#secrets-text").text.split()[-1])
    firefox.wait_for("#view-me:not([hidden]) #my-name", name)
    upload("broken.py", "def nextMove(:", "was rejected")
    firefox.wait_for("#versions pre", "SyntaxError")
    upload("mine.py", "print('mine')\ndef nextMove(a, b, c): return 1", "was accepted")
    firefox.wait_for("#my-rating", "with a rating of")
    firefox.wait_for("#my-games .games", "Lost at move")
    inspect(name + "-me")
    click("#my-games .games a")
    firefox.wait_for("#view-game:not([hidden]) #logs", "mine")
    firefox.find("#appeal summary").click()
    firefox.find("#appeal-message").send_keys("From " + name)
    firefox.find("#appeal button").click()
    firefox.wait_for("#appeal .answer", "has your appeal")
    inspect(name + "-game")

    firefox.find("[data-view=manage]").click()
    firefox.wait_for("#view-manage:not([hidden]) #cases", "From " + name)
    click("#cases button")
    firefox.wait_for("#cases", "came out the same")
    inspect(name + "-organiser")
    click("#cases button:nth-child(2)")
    firefox.find("#dialog-reason").send_keys("Fair for " + name)
    firefox.find("#dialog-yes").click()
    firefox.wait_for("#cases", "No appeal")
    firefox.find("[data-view=home]").click()
    firefox.wait_for("#rulings", "stands. Fair for " + name)
    inspect(name + "-standings")
    firefox.execute_script("localStorage.clear()")


with Firefox() as firefox:
    # Firefox makes no window narrower than 450 pixels.
    for name, width in (("desktop", 1100), ("phone", 450)):
        firefox.set_window_size(width, 850)
        whole_visit(name)
