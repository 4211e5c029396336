"""The upper bound of an architecture, exactly or in log space, and its account layer by layer."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..checks import LimitError, one_of
from ..formatting import showable
from . import exact, logspace
from .architecture import Architecture, as_architecture
from .cost import Cost, entry_dimension, estimate
from .layers import Layer, all_layers
from .methods import MAXOUT_RULES, MethodLike, resolve
from .passes import Passes
from .results import Bound, LayerProfile, Magnitude, magnitude

EXACT_LIMIT = 2e10  # word operations
EXACT_BYTES = 5e8
QUICK_LIMIT = 5e8  # what `bound` spends on exact integers unless told otherwise
MAX_DIMENSION = 20_000_000
MAX_LOG_ENTRIES = 500_000_000
LN10 = math.log(10)


def _prepare(net: Architecture, method: MethodLike, maxout: str, arithmetic: Any) -> tuple[Passes, Cost]:
    passes = Passes(arithmetic, resolve(method), one_of(maxout, MAXOUT_RULES, "maxout rule"))
    return passes, estimate(as_architecture(net), passes.method, maxout)


def _affordable(cost: Cost, limit: float | None) -> bool:
    return limit is None or (cost.work <= limit and cost.bytes <= EXACT_BYTES)


def _check_exact(cost: Cost, limit: float | None) -> None:
    if not _affordable(cost, limit):
        raise LimitError(
            f"the exact bound is too costly: about {cost.work:.1e} word operations and "
            f"{cost.bytes / 1e6:,.0f} MB, where the limit is {limit:.1e} and {EXACT_BYTES / 1e6:.0f} MB; "
            "use log10_upper_bound, or pass limit=None"
        )


def check_dimension(top: int, cost: Cost) -> None:
    if top > MAX_DIMENSION:
        raise LimitError(f"regions of dimension {top:,} are past the limit of {MAX_DIMENSION:,}")
    if cost.entries > MAX_LOG_ENTRIES:
        raise LimitError(
            f"the dimensions of all layers add up to {cost.entries:,}, past the limit of {MAX_LOG_ENTRIES:,}"
        )


def upper_bound(
    net: Architecture, method: MethodLike = "xie", maxout: str = "pairs", *, limit: float | None = EXACT_LIMIT
) -> Bound:
    """The most linear regions that any network of this shape can have, by Eq. 13 of Xie et al.

    ``maxout`` is the rule for max-pool, maxout and clipped layers. Raises ``LimitError`` at once if the work
    would pass ``limit`` word operations; the default is about ten seconds.

    >>> from linreg_explorer import mlp
    >>> upper_bound(mlp(2, [4, 4])), upper_bound(mlp(2, [4, 4]), "serra")
    (115, 121)
    """
    passes, cost = _prepare(net, method, maxout, exact)
    _check_exact(cost, limit)
    value = passes.backward(net.layers, entry_dimension(net))[-1]
    return Bound(value, passes.method.proved, net.notes)


def log10_upper_bound(net: Architecture, method: MethodLike = "xie", maxout: str = "pairs") -> float:
    """log10 of ``upper_bound``, in time and memory linear in the layer sizes."""
    passes, cost = _prepare(net, method, maxout, logspace)
    check_dimension(entry_dimension(net), cost)
    return float(passes.backward(net.layers, entry_dimension(net))[-1]) / LN10


def bound(
    net: Architecture, method: MethodLike = "xie", maxout: str = "pairs", *, limit: float = QUICK_LIMIT
) -> Magnitude:
    """The upper bound: exact if that takes at most ``limit`` word operations, and in log space otherwise."""
    passes, cost = _prepare(net, method, maxout, exact)
    if _affordable(cost, limit):
        return magnitude(upper_bound(net, method, maxout, limit=None))
    return Magnitude(log10_upper_bound(net, method, maxout), None, passes.method.proved, net.notes)


def _histograms(net: Architecture, passes: Passes) -> Iterator[tuple[Layer | None, Any]]:
    start = passes.arithmetic.unit(net.input_dim)
    yield None, start
    yield from passes.forward(net.layers, start)


def dimension_histograms(
    net: Architecture, method: MethodLike = "xie", maxout: str = "pairs", *, limit: float | None = EXACT_LIMIT
) -> list[list[int]]:
    """The bound's exact histogram of regions by dimension, at the input and after each layer.

    A connection has an entry of its own, after those of its body. The last entry sums to the upper bound.

    >>> from linreg_explorer import mlp
    >>> dimension_histograms(mlp(2, [4, 4]))
    [[0, 0, 1], [0, 1, 10], [0, 15, 100]]
    """
    passes, cost = _prepare(net, method, maxout, exact)
    cost.bytes = max(cost.bytes, 8 * net.input_dim) * sum(1 for _ in all_layers(net.layers))
    _check_exact(cost, limit)
    return [list(map(showable, v)) for _, v in _histograms(net, passes)]


def dimension_profile(net: Architecture, method: MethodLike = "xie", maxout: str = "pairs") -> list[LayerProfile]:
    """``dimension_histograms`` in floating point, for networks of any size."""
    passes, cost = _prepare(net, method, maxout, logspace)
    check_dimension(net.input_dim, cost)
    profiles = []
    for layer, v in _histograms(net, passes):
        regions = logspace.total(v)
        low, high = np.flatnonzero(v - regions > math.log(1e-15))[[0, -1]]
        shares = np.exp(v[low : high + 1] - regions)
        profiles.append(LayerProfile(layer, regions / LN10, int(low), shares / shares.sum(), len(v) - 1))
    return profiles
