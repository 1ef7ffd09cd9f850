"""Replays for Jupyter and other notebooks."""

from html import escape

from . import _engine

_FRAME = (
    '<iframe title="A replay" sandbox="allow-scripts" srcdoc="%s" '
    'style="width: 100%%; max-width: 60rem; height: 45rem; border: 0"></iframe>'
)


def replay(summary: str, request: object) -> str:
    """The page has a frame of its own, so that it can touch neither the notebook nor the network.
    A viewer that drops frames, as GitHub does, still shows the summary."""
    return "<p>%s</p>%s" % (escape(summary), _FRAME % escape(_engine.ask(request)["page"]))
