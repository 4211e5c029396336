"""The paper taken literally: Theorem 1's recursion, dense matrices and Eq. 13. It shares no code with the package."""

from functools import cache
from itertools import pairwise, product
from math import comb, prod

import numpy as np


def cells(n, d):
    return sum(comb(n, s) for s in range(d + 1))


@cache
def gamma(d, n, method="xie"):
    d = min(d, n)
    if d == 0:
        return (0,) * n + (1,)
    if method == "naive":
        return (0,) * n + (2**n,)
    if method == "montufar":
        return (0,) * n + (cells(n, d),)
    if method == "serra":
        return tuple(comb(n, i) if i >= n - d else 0 for i in range(n + 1))
    if d == 1:  # Eq. 15, mended
        return (0,) * ((n + 1) // 2 - 1) + (n % 2,) + (2,) * (n // 2) + (1,)
    if method == "hinz" and d == 2:
        return from_tails([min(1 + n * k, cells(n, 2)) for k in range(n + 1)])
    left, right = (*gamma(d - 1, n - 1, method), 0), (0, *gamma(d, n - 1, method))
    column = tuple(a + b for a, b in zip(left, right, strict=True))
    if method == "antipodal" and d < n:
        tails = [sum(column[n - k :]) for k in range(n + 1)]
        return from_tails([min(tail, cells(n - 1, d)) if 2 * k < n else tail for k, tail in enumerate(tails)])
    return column


def from_tails(tails):
    return tuple(b - a for a, b in pairwise([0, *tails]))[::-1]


@cache
def matrix_b(n, method="xie"):
    matrix = np.zeros((n + 1, n + 1), dtype=object)
    for d in range(n + 1):
        for i, count in enumerate(gamma(d, n, method)):
            matrix[min(i, d), d] += count
    return matrix


def matrix_m(n, m):
    return np.array([[int(i == min(j, m)) for j in range(n + 1)] for i in range(m + 1)], dtype=object)


def histograms(input_dim, hidden, method="xie"):
    """Eq. 13, one factor at a time."""
    v = np.array([0] * input_dim + [1], dtype=object)
    for n in hidden:
        v = matrix_b(n, method) @ (matrix_m(len(v) - 1, n) @ v)
        yield v


def mlp_bound(input_dim, hidden, method="xie"):
    return sum(list(histograms(input_dim, hidden, method))[-1])


def serra_sum(input_dim, hidden):
    """Theorem 1 of Serra et al. 2018, as the sum over tuples that they state."""
    total = 0
    for js in product(*(range(n + 1) for n in hidden)):
        room = [input_dim, *(n - j for n, j in zip(hidden, js, strict=True))]
        if all(j <= min(room[: layer + 1]) for layer, j in enumerate(js)):
            total += prod(map(comb, hidden, js))
    return total


def maxout_pieces(units, k, d, rule):
    if rule == "sharp":
        return sum(comb(units, j) * (k - 1) ** j for j in range(d + 1))
    return cells(units * k * (k - 1) // (2 if rule == "pairs" else 1), d)


def network_matrix(layers, dim, method, rule):
    """The product of Propositions 3 to 7's matrices, for input dimensions 0..dim."""
    matrix = matrix_m(dim, dim)
    for layer in layers:
        top = len(matrix) - 1
        if layer.kind == "relu":
            matrix = matrix_b(layer.units, method) @ matrix_m(top, layer.units) @ matrix
            continue
        pieces = np.ones(top + 1, dtype=object)
        for part in [layer.body] if hasattr(layer, "body") else getattr(layer, "branches", []):
            pieces = pieces * network_matrix(part, top, method, rule).sum(axis=0)
        if layer.kind == "leaky_relu":
            pieces[:] = [cells(layer.units, d) for d in range(top + 1)]
        elif hasattr(layer, "pieces"):
            pieces[:] = [maxout_pieces(layer.units, layer.pieces, d, rule) for d in range(top + 1)]
        size = getattr(layer, "units", None) or layer.size or top
        matrix = matrix_m(top, size) @ (pieces[:, None] * matrix)
    return matrix


def network_histogram(net, method="xie", rule="pairs"):
    return list(network_matrix(net.layers, net.input_dim, method, rule)[:, -1])
