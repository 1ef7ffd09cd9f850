"""A whole visit to the static site in Firefox."""

import os
import time

from firefox import Firefox
from playground import LOOPS
from selenium.webdriver.common.keys import Keys
from static_site import REACHES_OUT, hosting, listening

CRASHES = "import numpy\ndef nextMove(a, b):\n    return int(numpy.array(b)[-1])\n"


def open_bot(name, source):
    with open(name, "w") as file:
        file.write(source)
    firefox.find("#file").send_keys(os.path.abspath(name))
    firefox.wait_for(".cm-content", source.splitlines()[-1])


def plays_by_hand():
    firefox.find("#hint").click()
    firefox.wait_for("#played .advice", "11 wins")
    firefox.find("#move").send_keys("2", Keys.ENTER)
    firefox.wait_for("#played .story", "You lose. awkward named 3.")


def finds_a_crash():
    open_bot("mine.py", CRASHES)
    firefox.find("#check").click()
    firefox.wait_for("#problems", "IndexError")
    firefox.find("#check").click()
    firefox.wait_for(".at-fault", "numpy.array")


def stops_a_loop():
    open_bot("loops.py", LOOPS)
    # The page's clock also runs while the bot's Python starts, which is slow on a busy machine.
    for wait in 0, 2, 4, 8, 16:
        firefox.find("#watch button").click()
        firefox.wait_for("#watched .to-move", "loops27")
        time.sleep(wait)
        firefox.find("#stop").click()
        firefox.wait_for("#watched", "Stopped.")
        logs = firefox.find("#watched .logs").get_property("textContent")
        if "Stack when it was stopped" in logs:
            break
    assert "Stack when it was stopped" in logs and "dozing" in logs, logs


def a_bot_reaches_no_other_host():
    with listening() as (address, connections):
        open_bot("reaches.py", REACHES_OUT % address[1])
        firefox.find("#watch button").click()
        firefox.wait_for("#watched .logs", "tried\ntried")
        assert not connections()


with hosting() as site, Firefox() as firefox:
    firefox.get(site.address + "#position=4,5&clock=281")
    firefox.wait_for("#played .headline", "Your move")
    plays_by_hand()
    finds_a_crash()
    stops_a_loop()
    a_bot_reaches_no_other_host()
    firefox.screenshot("firefox")
