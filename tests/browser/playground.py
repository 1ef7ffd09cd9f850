"""What the playground's scripts share: a server of their own, and a visitor's steps."""

import contextlib
import glob
import os
import signal
import subprocess
import time

from chromium import DESKTOP, visit
from playwright.sync_api import expect

BOTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "bots")
LARGEST = os.path.join(BOTS, "largest.py")
SLEEPS = "import time\ndef nextMove(a, b): print('dozing', flush=True); time.sleep(900)\n"
LOOPS = "def nextMove(a, b):\n    print('dozing')\n    while True: pass\n"
expect.set_options(timeout=120000)


class Server:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        self.origin = self.address.split("?")[0]
        self.port = self.origin.strip("/").split(":")[-1]

    def visit(self, chromium, device=DESKTOP):
        return visit(chromium, self.address, device, (self.origin, "blob:"))

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(120)

    def wait_for_bots(self, count):
        for _ in range(2400):
            lists = glob.glob("/proc/%d/task/*/children" % self.process.pid)
            with contextlib.suppress(OSError):
                children = [pid for path in lists for pid in open(path).read().split()]
                # Templates and their spare processes have folders of another name.
                homes = [os.path.realpath("/proc/%s/cwd" % pid) for pid in children]
                if sum("/game-" in home for home in homes) == count:
                    return
            time.sleep(0.05)
        raise AssertionError("the server never had %d bots" % count)


@contextlib.contextmanager
def serving(*arguments, port="0"):
    command = ["sylver-judge", "serve", "--seed", "1", "--clock", "300", "--port", port, *arguments]
    server = Server(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    try:
        yield server
    finally:
        server.stop()


def cell(page, number):
    return page.locator("#played .grid").get_by_text(str(number), exact=True)


def expect_moves(page, moves, table="#played"):
    expect(page.locator(table + " .chips button")).to_have_text([str(move) for move in moves])


def expect_turn_after(page, moves):
    expect_moves(page, moves)
    expect(page.locator("#played .headline")).to_contain_text("Your move")
    expect(page.locator("#name")).to_be_enabled()


def ask_for_game(page, rival, opening, seat="first", form="#watch"):
    page.select_option(form + " [name=rival]", rival)
    page.select_option(form + " [name=seat]", seat)
    page.fill(form + " [name=opening]", opening)
    page.click(form + " button")


def start_game(page, rival, opening, seat="first"):
    """Waits for the board to be drawn again, since the last game may look the same."""
    old = page.locator("#played .grid button").first.element_handle()
    ask_for_game(page, rival, opening, seat, "#new-game")
    page.wait_for_function("cell => !cell.isConnected", arg=old)


def type_move(page, text):
    page.fill("#move", str(text))
    page.keyboard.press("Enter")


def write_bot(page, source):
    page.click(".cm-content")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def expect_code(page, source):
    """The editor draws only the lines in sight, so this is for short bots."""
    page.wait_for_function(
        """source => source === [...document.querySelectorAll(".cm-line")]
            .map(line => line.textContent).join("\\n")""",
        arg=source,
    )


def drop(page, files, target="body"):
    """`files` maps names to bytes."""
    page.locator(target).evaluate(
        """(target, files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, bytes] of files)
                dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            const options = {dataTransfer, bubbles: true, cancelable: true};
            target.dispatchEvent(new DragEvent("drop", options));
        }""",
        [[name, list(data)] for name, data in files.items()],
    )


def downloaded(page, button="#download"):
    with page.expect_download() as started:
        page.click(button)
    with open(started.value.path(), "rb") as saved:
        return started.value.suggested_filename, saved.read()
