"""Figures of the matrices γ and B, and of the tails of one column."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ..bounds.histograms import tails
from ..bounds.methods import Method
from ..formatting import compact, pretty
from . import theme

_PIXELS = 235  # the width of a matrix when three stand side by side on a projector
_SMALLEST_TYPE = 10


def matrix_heatmap(
    matrix: np.ndarray,
    title: str,
    rows: str,
    marked: Sequence[tuple[int, int]] = (),
    largest: int | None = None,
    difference: bool = False,
) -> go.Figure:
    """An integer matrix with row 0 on top, coloured by log10 of each entry's size; zeros are blank.

    ``marked`` lists the ``(column, row)`` to frame. ``largest`` gives several matrices one colour scale.
    """
    values = matrix.astype(float)
    largest = max(largest or int(abs(matrix).max()), 2)
    digits = len(str(largest)) + bool((values < 0).any())
    size = min(18, int(_PIXELS / len(matrix) / (0.58 * digits + 0.2)))
    fits = size >= _SMALLEST_TYPE
    with np.errstate(divide="ignore"):
        logs = np.where(values != 0, np.log10(abs(values)), np.nan)
    number = ",d" if largest < 2**53 else ".4~e"
    trace = {
        "type": "heatmap",
        "z": logs.astype(np.float32),
        "customdata": values,
        "zmin": 0,
        # Printed numbers need a ground that stays light.
        "zmax": math.log10(largest) * (2 if fits else 1),
        "colorscale": theme.ORANGES if difference else theme.BLUES,
        "showscale": not fits,
        "colorbar": theme.colorbar("", tickfont={"size": 13}, **theme.power_ticks([0, math.log10(largest)])),
        "xgap": int(fits),
        "ygap": int(fits),
        "hovertemplate": f"d = %{{x}}, row %{{y}}<br><b>%{{customdata:{number}}}</b><extra></extra>",
    }
    traces = [trace]
    if fits:
        row, column = np.indices(matrix.shape).reshape(2, -1).tolist()
        font = {"size": size, "color": [theme.INK if value else theme.MUTED for value in matrix.ravel()]}
        labels = {"text": list(map(str, matrix.ravel())), "textfont": font, "hoverinfo": "skip"}
        traces.append({"type": "scatter", "mode": "text", "x": column, "y": row, **labels})
    edges = [-0.5, len(matrix) - 0.5]
    return theme.figure(
        traces,
        title,
        xaxis=theme.whole_axis("input dimension d", len(matrix) + 3, range=edges, showgrid=False, tickangle=0),
        yaxis=theme.whole_axis(rows, len(matrix) + 3, range=edges[::-1], showgrid=False),
        shapes=[theme.outline(*cell) for cell in marked],
        font={"size": 14},
    )


def tail_curves(columns: Mapping[Method, Sequence[int]], title: str, rows: str) -> go.Figure:
    """The tails of histograms: one precedes another when its curve is nowhere higher."""
    sums = {method: tails(column) for method, column in columns.items()}
    log = max(curve[0] for curve in sums.values()) > 1000
    traces = [
        theme.line(
            list(range(len(curve))),
            [(math.log10(total) if total else None) if log else total for total in curve],
            theme.text(method.label),
            theme.method_line(method),
            **theme.hover([pretty(f"{theme.text(method.label)}: {compact(total)}") for total in curve]),
        )
        for method, curve in sums.items()
    ]
    ticks = theme.power_ticks([y or 0 for trace in traces for y in trace["y"]]) if log else {}
    return theme.figure(
        traces,
        title,
        xaxis=theme.whole_axis(f"{rows}, at least", len(traces[0]["x"])),
        yaxis=theme.axis("regions", **ticks),
        hovermode="x unified",
        font={"size": 14},
    )
