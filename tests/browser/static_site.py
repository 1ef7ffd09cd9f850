"""Serves a copy of the static playground from a subfolder, as a plain web host would."""

import contextlib
import functools
import http.server
import os
import select
import shutil
import socket
import tempfile
import threading

from chromium import DESKTOP, visit

SUBFOLDER = "course/play"
# Runs one job on whichever back end the page has, and gives all its events.
RUN_JOB = """async ([route, body]) => {
    const main = document.querySelector("script[type=module]").src;
    const { startJob } = await import(new URL("jobs.js", main));
    const events = [];
    return new Promise(resolve => startJob(route, body, event => {
        events.push(event);
        if (["end", "error", "refused", "lost"].includes(event.event)) resolve(events);
    }));
}"""
# A bot that tries a port by a socket, and by Pyodide's own way of fetching packages.
REACHES_OUT = """import contextlib, socket, _pyodide._importhook as hook
PORT = %d
def nextMove(a, b):
    with contextlib.suppress(OSError):
        socket.socket().connect(("127.0.0.1", PORT))
    print("tried")
    pyodide = hook.jsfinder.jsproxies["pyodide_js"]
    pyodide.loadPackage("http://127.0.0.1:%%d/x-1-py3-none-any.whl" %% PORT)
    print("tried")
    return b[-1] if b else 5
"""


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_head(self):
        path = self.translate_path(self.path)
        path = os.path.join(path, "index.html") if os.path.isdir(path) else path
        self.server.loaded.append((self.path, os.path.getsize(path) if os.path.isfile(path) else 0))
        return super().send_head()


class Site:
    def __init__(self, server, folder):
        self.folder = folder
        # Each request's path, and the size of its answer.
        self.loaded = server.loaded = []
        self.address = "http://127.0.0.1:%d/%s/" % (server.server_port, SUBFOLDER)

    def visit(self, chromium, device=DESKTOP, link=""):
        return visit(chromium, self.address + link, device, (self.address, "blob:", "data:"))

    def add(self, name, text):
        with open(os.path.join(self.folder, name), "w") as file:
            file.write(text)


@contextlib.contextmanager
def hosting():
    """SYLVER_TEST_SITE names what src/playground/build.sh has built."""
    with tempfile.TemporaryDirectory() as root:
        folder = shutil.copytree(os.environ["SYLVER_TEST_SITE"], os.path.join(root, SUBFOLDER))
        handler = functools.partial(Handler, directory=root)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            site = Site(server, folder)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield site
            finally:
                server.shutdown()


@contextlib.contextmanager
def listening():
    """Gives the address of another host, and a function that says whether anybody has called."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname(), lambda: select.select([listener], [], [], 0.5)[0]


def run_job(page, route, **body):
    return page.evaluate(RUN_JOB, [route, body])
