"""A whole visit to the static site in Firefox."""

import os
import shutil

from playground import LOOPS
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from static_site import REACHES_OUT, hosting, listening

CRASHES = "import numpy\ndef nextMove(a, b):\n    return int(numpy.array(b)[-1])\n"


def find(selector):
    return firefox.find_element(By.CSS_SELECTOR, selector)


def wait_for(selector, text):
    read = "return document.querySelector(arguments[0])?.textContent ?? ''"
    wait = WebDriverWait(firefox, 120, 0.1)
    wait.until(lambda _: text in firefox.execute_script(read, selector), (selector, text))


def open_bot(name, source):
    with open(name, "w") as file:
        file.write(source)
    find("#file").send_keys(os.path.abspath(name))
    wait_for(".cm-content", source.splitlines()[-1])


def plays_by_hand():
    find("#hint").click()
    wait_for("#played .advice", "11 wins")
    find("#move").send_keys("2", Keys.ENTER)
    wait_for("#played .story", "You lose. awkward named 3.")


def finds_a_crash():
    open_bot("mine.py", CRASHES)
    find("#check").click()
    wait_for("#problems", "IndexError")
    find("#check").click()
    wait_for(".at-fault", "numpy.array")


def stops_a_loop():
    open_bot("loops.py", LOOPS)
    find("#watch button").click()
    # Its clock has run for a second or more.
    wait_for("#watched .to-move", "loops27")
    find("#stop").click()
    wait_for("#watched .logs", "Stack when it was stopped")
    wait_for("#watched .logs", "dozing")


def a_bot_reaches_no_other_host():
    with listening() as (address, connections):
        open_bot("reaches.py", REACHES_OUT % address[1])
        find("#watch button").click()
        wait_for("#watched .logs", "tried\ntried")
        assert not connections()


options = webdriver.FirefoxOptions()
options.add_argument("-headless")
options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
service = webdriver.FirefoxService(os.environ["SYLVER_TEST_GECKODRIVER"])
with hosting() as site, webdriver.Firefox(options, service) as firefox:
    firefox.set_script_timeout(120)
    firefox.get(site.address + "#position=4,5&clock=281")
    wait_for("#played .headline", "Your move")
    plays_by_hand()
    finds_a_crash()
    stops_a_loop()
    a_bot_reaches_no_other_host()
    if os.environ.get("SYLVER_TEST_SCREENSHOTS"):
        firefox.save_screenshot(os.path.join(os.environ["SYLVER_TEST_SCREENSHOTS"], "firefox.png"))
