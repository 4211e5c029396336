"""Bounds over many architectures. pandas is loaded only by the functions that return a table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import TYPE_CHECKING, Any

import numpy as np

from ..checks import listed, whole
from ..progress import track
from . import exact, logspace
from .architecture import Architecture, as_architecture
from .builders import mlp
from .chain import MAX_DEPTH, Chain
from .cost import entry_dimension, estimate
from .methods import Method, MethodLike, resolve
from .passes import Passes
from .recursion import bound_tables, tabulated
from .results import Bound, Magnitude, magnitude
from .upper import LN10, check_dimension, log10_upper_bound, upper_bound

if TYPE_CHECKING:
    import pandas as pd


def by_depth(input_dim: int, hidden: Sequence[int], method: MethodLike, limit: float = 0) -> list[Magnitude]:
    """The bound of an MLP cut off after each of its layers; exact if that costs at most ``limit``."""
    net, chosen = mlp(input_dim, hidden), resolve(method)
    top, cost = entry_dimension(net), estimate(net, chosen, "pairs")
    check_dimension(top, cost)
    chosen = tabulated(chosen, net.layers, top, exact=cost.work <= limit)
    if cost.work <= limit:
        steps = Passes(exact, chosen, "pairs").forward(net.layers, exact.unit(top))
        return [magnitude(Bound(sum(v), chosen.proved)) for _, v in steps]
    if len(set(hidden)) == 1:
        logs = _log10_by_depth(top, hidden[0], len(hidden), chosen).tolist()
    else:
        steps = Passes(logspace, chosen, "pairs").forward(net.layers, logspace.unit(top))
        logs = [logspace.total(v) / LN10 for _, v in steps]
    return [Magnitude(value, None, chosen.proved) for value in logs]


def _log10_by_depth(input_dim: int, width: int, depth: int, method: Method) -> np.ndarray:
    """log10 of the bound for 1 .. ``depth`` layers of one width, from a single backward pass."""
    u = logspace.ones(min(input_dim, width))
    values = np.empty(depth)
    for index in range(depth):
        u = logspace.pull(method, width, u)
        values[index] = u[-1]
    return values / LN10


def _log10_grid(input_dim: int, widths: list[int], depth: int, method: Method) -> np.ndarray:
    """``_log10_by_depth`` for each width. One run of the recursion serves all, with one table held at a time."""
    tables, logs = bound_tables(method, widths if method.refine else (), input_dim, exact=False), {}
    for width in track(sorted(set(widths))):
        ready = replace(method, matrices=dict(islice(tables, 1))) if method.refine else method
        logs[width] = _log10_by_depth(input_dim, width, depth, ready)
    return np.array([logs[width] for width in widths]).ravel()


def _methods(methods: Iterable[MethodLike] | MethodLike) -> list[Any]:
    return [
        resolve(method)
        for method in (methods if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods])
    ]


def sweep(
    networks: Mapping[Any, Architecture] | Iterable[Architecture],
    methods: Iterable[MethodLike] | MethodLike = ("xie", "serra"),
    maxout: str = "pairs",
    *,
    exact: bool = False,
) -> pd.DataFrame:
    """A row for each network and method: ``network``, ``method``, ``proved``, ``log10``.

    A mapping's keys name the networks. ``exact=True`` adds the column ``bound`` of exact integers.
    """
    import pandas as pd

    if isinstance(networks, Mapping):
        named = [(key, as_architecture(net)) for key, net in networks.items()]
    else:
        nets = map(as_architecture, listed(networks, "the networks"))
        named = [(net.name or net.describe(), net) for net in nets]
    rows, bounds = [], []
    for (name, net), method in track(list(product(named, _methods(methods)))):
        if exact:
            bounds.append(upper_bound(net, method, maxout))
        log10 = bounds[-1].log10 if exact else log10_upper_bound(net, method, maxout)
        rows.append((name, method.name, method.proved, log10))
    table = pd.DataFrame(rows, columns=["network", "method", "proved", "log10"])
    if exact:
        table["bound"] = pd.Series(bounds, dtype=object)
    return table


def sweep_mlp(
    input_dim: int, widths: Iterable[int], depth: int, method: MethodLike = "xie", baseline: MethodLike = "serra"
) -> pd.DataFrame:
    """Figure 1 as a table: a row for each width and each depth up to ``depth``.

    Its columns are ``width``, ``depth``, ``log10`` and ``baseline_log10`` of the two bounds, their ``ratio``
    and its ``log10_ratio``, and the names ``method`` and ``baseline`` with whether both are ``proved``.
    """
    import pandas as pd

    depth, pair = whole(depth, "the depth", high=MAX_DEPTH), _methods([method, baseline])
    sizes = [whole(width, "a width") for width in listed(widths, "the widths")]
    for net in [mlp(input_dim, [max(sizes)] * depth)] if sizes else []:
        check_dimension(entry_dimension(net), estimate(net, pair[0], "pairs"))
    ours, theirs = [_log10_grid(int(input_dim), sizes, depth, each) for each in track(pair)]
    with np.errstate(over="ignore"):
        ratio = 10 ** (ours - theirs)
    return pd.DataFrame(
        {
            "width": np.repeat(sizes, depth),
            "depth": np.tile(np.arange(1, depth + 1), len(sizes)),
            "log10": ours,
            "baseline_log10": theirs,
            "ratio": ratio,
            "log10_ratio": ours - theirs,
            "method": pair[0].name,
            "baseline": pair[1].name,
            "proved": pair[0].proved and pair[1].proved,
        }
    )


def sweep_connection(
    net: Architecture, kind: str = "skip", method: MethodLike = "xie", maxout: str = "pairs"
) -> pd.DataFrame:
    """What one more ``"skip"`` or ``"residual"`` gains: ``start``, ``end``, ``log10``, ``log10_gain``."""
    import pandas as pd

    chain: Chain | None = as_architecture(net).chain
    if chain is None:
        raise ValueError("connections are placed by layer number: build the network with mlp, unet or convnet")
    depth, base = len(chain.hidden), log10_upper_bound(net, method, maxout)
    spans = [(start, end) for start in range(1, depth + 1) for end in range(start, depth + 1)]
    logs = [log10_upper_bound(chain.plus(kind, span).build(), method, maxout) for span in track(spans)]
    table = pd.DataFrame(spans, columns=["start", "end"])
    return table.assign(log10=logs, log10_gain=np.maximum(np.subtract(logs, base), 0), proved=base.proved)
