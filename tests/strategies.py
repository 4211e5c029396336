"""Random architectures for property tests."""

from hypothesis import strategies as st

import linreg_explorer as lx

rules = st.sampled_from(["pairs", "printed", "sharp"])
methods = st.sampled_from(["naive", "montufar", "serra", "xie", "antipodal", "hinz"])


def architectures(largest=12):
    size, pieces = st.integers(1, largest), st.integers(1, 4)
    simple = st.one_of(
        *[st.builds(lx.ReLU, size)] * 2,
        st.builds(lx.ReLU, st.integers(largest // 2, largest)),
        *(st.builds(kind, size) for kind in (lx.LeakyReLU, lx.ClippedReLU, lx.Linear, lx.AvgPool)),
        *(st.builds(kind, size, pieces) for kind in (lx.Maxout, lx.MaxPool)),
        st.just(lx.Unpool()),
    )

    def around(inner):
        body = st.lists(inner, max_size=3)
        return st.one_of(
            st.builds(lx.Skip, body),
            st.builds(lx.Residual, body, size),
            st.builds(lx.Parallel, st.lists(body, min_size=1, max_size=3), size),
        )

    layer = st.one_of(simple, st.recursive(simple, around, max_leaves=6))
    return st.builds(lx.Architecture, size, st.lists(layer, min_size=1, max_size=6))


def spans(depth):
    return st.tuples(st.integers(1, depth), st.integers(1, depth)).map(lambda pair: tuple(sorted(pair)))


@st.composite
def connected(draw, widest=8, inputs=8, deepest=6):
    """Keyword arguments of ``mlp``, with connections that may nest or cross."""
    hidden = draw(st.lists(st.integers(1, widest), min_size=1, max_size=deepest))
    some = st.lists(spans(len(hidden)), max_size=3)
    return {"input_dim": draw(st.integers(1, inputs)), "hidden": hidden, "skips": draw(some), "residuals": draw(some)}
