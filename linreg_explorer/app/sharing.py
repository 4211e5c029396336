"""What can be taken away from a view: Python that reproduces it, and files."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

import plotly.graph_objects as go

from .. import exports
from ..figures.plane import with_hover_text
from .settings import File, Settings
from .view import Tab, View


def keywords(settings: Settings) -> dict[str, Any]:
    """Few keywords that lead from the tab's defaults to ``settings``."""
    defaults = type(settings)()
    kept = {name: getattr(settings, name) for name in settings.specs()}
    for name in reversed(list(kept)):
        fewer = {key: value for key, value in kept.items() if key != name}
        with suppress(ValueError):
            if defaults.changed(**fewer) == settings:
                kept = fewer
    return kept


def as_python(tab: Tab, settings: Settings) -> str:
    """Lines that compute the view's main ``result``, and then show the view. An upload becomes its file's name."""
    values = {name: value.name if isinstance(value, File) else value for name, value in keywords(settings).items()}
    arguments = ", ".join([repr(tab.name), *(f"{name}={value!r}" for name, value in values.items())])
    return f"import linreg_explorer as lx\n{tab.code(settings)}\npanel = lx.dashboard({arguments})\npanel\n"


def _page(figure: go.Figure) -> str:
    data = with_hover_text(json.loads(figure.to_json(validate=False)))
    return go.Figure(data, _validate=False).to_html(validate=False, config={"displaylogo": False, "typesetMath": False})


def download(tab: Tab, settings: Settings, view: View, figure: str, kind: str) -> tuple[str, bytes]:
    """The name and content of a file. SVG and PNG are made by the page."""
    stem = f"linreg-{tab.name}-{figure}"
    if kind == "html":
        return f"{stem}.html", _page(view.figures[figure]).encode()
    if kind == "csv":  # with a BOM, or Excel misreads the accents
        return f"{stem}-v{exports.VERSION}.csv", exports.to_csv(tab.table(settings, figure)).encode("utf-8-sig")
    if kind == "tex":
        return f"{stem}.tex", exports.to_latex(tab.table(settings, figure)).encode()
    return f"linreg-{tab.name}.{kind}", tab.files[kind](settings)
