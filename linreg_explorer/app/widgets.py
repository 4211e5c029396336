"""The widgets with a front end of their own. Their scripts are in ``static``."""

from __future__ import annotations

import gzip
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import anywidget
import traitlets


def static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


def on_message(widget: anywidget.AnyWidget, handle: Callable[[dict[str, Any]], None]) -> None:
    widget.on_msg(lambda _widget, content, _buffers: handle(content))


class Assets(anywidget.AnyWidget):
    """Carries the style sheet and plotly's script to the page, once for all plots and with no network."""

    _esm = static("assets.js")
    _css = static("style.css")
    script = traitlets.Bytes().tag(sync=True)


@cache
def _assets() -> Assets:
    script = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return Assets(script=gzip.compress(script, compresslevel=2))


def assets() -> Assets:
    if _assets().comm is None:  # closed by the user
        _assets.cache_clear()
    return _assets()


class Plot(anywidget.AnyWidget):
    """A plotly figure as JSON. It follows the size of its box, and sends clicks as messages."""

    _esm = static("plot.js")
    name = traitlets.Unicode().tag(sync=True)
    figure = traitlets.Unicode().tag(sync=True)
