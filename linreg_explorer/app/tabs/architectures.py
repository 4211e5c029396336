"""The Architectures tab: skips, residuals and pools, and Tables 1 and 2."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import plotly.graph_objects as go

from ...bounds import paper
from ...bounds.builders import from_text
from ...bounds.chain import Chain, Pool
from ...bounds.layers import Residual, Skip
from ...bounds.methods import MAXOUT_RULES, Method, resolve
from ...bounds.reproduce import compare
from ...bounds.results import LayerProfile, Magnitude
from ...bounds.sweeps import sweep_connection
from ...bounds.text import format_widths
from ...bounds.upper import bound, dimension_profile
from ...caching import cached
from ...checks import whole
from ...figures import theme
from ...figures.architectures import dimension_heatmap, gain_heatmap, gain_title
from ...figures.diagram import architecture_diagram
from ...formatting import pretty
from ..settings import Choice, Pools, Settings, Slider, Spans, Text, setting
from ..view import Point, Tab, View, html_table
from .common import BASELINE, METHOD, XIE, named

MAX_TYPED_LAYERS = 200
MAX_TYPED_INPUTS = 2_000_000
MAX_GAIN_DEPTH = 40
_ROWS = {f"table{row.table}-{row.number}": row for row in paper.ROWS}
_PRESETS = {"": "Your own"} | {key: f"{row.title}: {row.label}" for key, row in _ROWS.items()}

_bound, _profile, _compare = cached(bound), cached(dimension_profile), cached(compare)


def _typed(text: str) -> Chain:
    chain = from_text(text).chain
    assert chain is not None
    whole(len(chain.hidden), "the number of hidden layers", high=MAX_TYPED_LAYERS)
    whole(chain.input_dim, "the input dimension", high=MAX_TYPED_INPUTS)
    return chain


def _chain_settings(chain: Chain) -> dict[str, Any]:
    sizes = format_widths([chain.input_dim, *chain.hidden, chain.output or 1])
    return {"sizes": sizes, "skips": chain.skips, "residuals": chain.residuals, "pools": chain.pools}


def _depth(s: ArchitectureSettings) -> int:
    return len(_typed(s.sizes).hidden) if s.sizes else s.depth


def _on_sliders(s: ArchitectureSettings) -> bool:
    return not s.sizes


@dataclass(frozen=True)
class ArchitectureSettings(Settings):
    preset: str = setting("", Choice("Preset", _PRESETS))
    n0: int = setting(8, Slider("Inputs n₀", 1, 64, enabled=_on_sliders))
    width: int = setting(8, Slider("Width", 1, 64, enabled=_on_sliders))
    depth: int = setting(7, Slider("Depth", 1, 30, help="Hidden layers", enabled=_on_sliders))
    sizes: str = setting(
        "", Text("Sizes", _typed, "or type 784-256x3-10", help="Input, hidden widths, output; empty for the sliders")
    )
    method: str = setting("xie", METHOD)
    baseline: str = setting("serra", BASELINE)
    skips: tuple[tuple[int, int], ...] = setting(((1, 3),), Spans("Skips", "skip", _depth))
    residuals: tuple[tuple[int, int], ...] = setting(((5, 6),), Spans("Residuals", "residual", _depth))
    pools: tuple[Pool, ...] = setting((), Pools("Pooling", "pool", _depth))
    maxout: str = setting("pairs", Choice("Max pool", {rule: f"{rule} rule" for rule in MAXOUT_RULES}))
    probe: str = setting("skip", Choice("Gain map", {"skip": "of a skip", "residual": "of a residual"}))

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if row := _ROWS.get(changes.get("preset", "")):
            chain = row.network().chain
            assert chain is not None
            return _chain_settings(chain) | {"probe": "skip" if row.table == 1 else "residual"}
        return {"preset": ""} if changes.get("sizes") == "" else {}

    def chain(self) -> Chain:
        bare = _typed(self.sizes) if self.sizes else Chain(self.n0, (self.width,) * self.depth)
        return replace(bare, skips=self.skips, residuals=self.residuals, pools=self.pools, output=None)


@cached
def _gains(chain: Chain, kind: str, method: str, maxout: str) -> Any:
    return sweep_connection(chain.build(), kind, method, maxout)


def _summary(s: ArchitectureSettings, bounds: dict[str, list[Magnitude]]) -> tuple[str, tuple[str, ...]]:
    rows = [["upper bound", "with connections", "without", "gain"]]
    rows += [[resolve(name).label, a.text(), b.text(), a.over(b)] for name, (a, b) in bounds.items()]
    notes: tuple[str, ...] = ()
    if row := _ROWS.get(s.preset):
        original = ArchitectureSettings().changed(preset=s.preset)
        edited = original.chain() != s.chain()
        rows.append([f"printed in {row.title}{' (before your edits)' * edited}", *row.printed])
        notes = _compare(row).remarks + (paper.INFERRED_DENSE,) * (row.table == 2)
    return pretty(html_table(rows)), notes


def _sentence(steps: list[LayerProfile], method: Method, pair: list[Magnitude]) -> str:
    changes = [(b.mean_dimension - a.mean_dimension, a, b) for a, b in pairwise(steps)]
    joins = [change for change in changes if isinstance(change[2].layer, Skip | Residual)]
    if joins:
        gain, before, after = max(joins, key=lambda change: change[0])
        opening = f"The connections multiply the bound by <b>{pair[0].over(pair[1])}</b>"
        what = f"a {after.layer and after.layer.kind} lifts"
        if gain < 0.05:
            return f"{opening}: little or no dimension is lost inside them, so there is little to restore."
    else:
        loss, before, after = min(changes, key=lambda change: change[0], default=(0, steps[0], steps[0]))
        opening = f"With no connection, {named(method)} allows <b>{pair[0]}</b> regions"
        what = "the narrowest step cuts"
        if loss > -0.05:
            return f"{opening}, whose mean dimension stays at {after.mean_dimension:,.1f}."
    means = f"from {before.mean_dimension:,.1f} to {after.mean_dimension:,.1f}"
    return f"{opening}: {what} the mean dimension of a region {means}."


def _gain_figures(s: ArchitectureSettings, chain: Chain) -> Iterator[go.Figure]:
    depth, title = len(chain.hidden), gain_title(s.probe)
    if depth > MAX_GAIN_DEPTH:
        yield theme.placeholder(title, f"The map is drawn for up to<br>{MAX_GAIN_DEPTH} hidden layers.")
        return
    if depth**3 * (min(chain.input_dim, max(chain.hidden)) + 200) > 1e6:
        yield theme.placeholder(title, "Computing…")
    table = _gains(replace(chain, skips=(), residuals=()), s.probe, s.method, s.maxout)
    yield gain_heatmap(table, s.probe, s.skips if s.probe == "skip" else s.residuals)


def views(s: ArchitectureSettings) -> Iterator[View]:
    chain = s.chain()
    net = chain.build()
    bare, method = net.without_connections(), resolve(s.method)
    bounds = {name: [_bound(each, name, s.maxout) for each in (net, bare)] for name in (s.method, s.baseline)}
    summary, notes = _summary(s, bounds)
    figures = {
        "dimensions": dimension_heatmap(_profile(net, method, s.maxout), _profile(bare, method, s.maxout)),
        "diagram": architecture_diagram(net),
    }
    grid = ("diagram " * 5, "dimensions " * 3 + "gain " * 2)
    sentence = pretty(_sentence(_profile(net, method, s.maxout), method, bounds[s.method]))
    for gain in _gain_figures(s, chain):
        yield View(sentence, figures | {"gain": gain}, grid, (3, 7), summary, bounds[s.method][0].notes + notes)


def on_event(s: ArchitectureSettings, figure: str, point: Point) -> dict[str, Any]:
    if figure != "gain":
        return {}
    name, span = f"{s.probe}s", (point["y"], point["x"])
    placed = getattr(s, name)
    return {name: tuple(other for other in placed if other != span) if span in placed else (*placed, span)}


FORMULA = f"""
<p>A connection (i, j) joins the input of hidden layer i to the output of layer j. Its body cuts a region of
dimension d into at most body(d) pieces, and <b>every piece keeps dimension d</b>, so later layers can cut it
more finely. A residual keeps at most the size of its sum. A connection at the very end gains nothing.</p>
<p>Average pooling to m outputs lowers dimensions to m. Max pooling over windows of k also cuts, into
Σ<sub>j≤d</sub> C(m·k(k−1)/2, j) pieces by the rule <i>pairs</i>; <i>printed</i> doubles the hyperplanes as the
paper states it, and <i>sharp</i> is Σ<sub>j≤d</sub> C(m, j)(k−1)<sup>j</sup> (Montúfar, Ren and Zhang).
A convolution counts as a dense layer. The gain map compares one connection with none.</p>
<p>Source: {XIE}, Propositions 4 to 7, Tables 1 and 2. The rule for crossing connections is this project's.</p>
"""

TAB = Tab("architectures", ArchitectureSettings, views, FORMULA, on_event)
