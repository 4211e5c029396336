"""The choices of γ, and the rules for counting the regions of a maxout layer."""

from __future__ import annotations

from dataclasses import dataclass

from ..checks import one_of


@dataclass(frozen=True)
class Method:
    """A choice of γ. ``label`` is its name on screen."""

    name: str
    label: str
    proved: bool = True


METHODS = {
    method.name: method
    for method in (
        Method("naive", "Naive (2^units)"),
        Method("montufar", "Montúfar"),
        Method("serra", "Serra et al."),
        Method("xie", 'Xie et al. ("ours")'),
    )
}
MethodLike = str | Method

MAXOUT_RULES = ("pairs", "printed", "sharp")


def resolve(method: MethodLike) -> Method:
    """The method of that name; ``"ours"`` is the paper's word for ``"xie"``."""
    if isinstance(method, Method):
        return method
    name = one_of(method, [*METHODS, "ours"], "method")
    return METHODS["xie" if name == "ours" else name]


def maxout_series(units: int, pieces: int, rule: str) -> tuple[int, int]:
    """``(n, w)`` such that the layer cuts a region of dimension d into at most Σ_{j≤d} C(n,j)·w^j."""
    if rule == "sharp":
        return units, pieces - 1
    pairs = units * pieces * (pieces - 1) // 2
    return (pairs if rule == "pairs" else 2 * pairs), 1
