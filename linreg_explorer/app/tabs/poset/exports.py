"""The Poset tab as Python and as tables."""

from __future__ import annotations

from typing import Any

from ....exports import records
from ....poset import coordinates as c
from ....poset.playback import Playback
from ..common import call
from . import classify, steps
from .settings import MAX_DEPTH, PosetSettings


def playback(s: PosetSettings) -> Playback:
    return (classify if s.algorithm == "classifier" else steps).playback(s.fitting())


def code(s: PosetSettings) -> str:
    if not s.uses_data():
        function = "lx.run_as_printed" if s.algorithm == "printed" else "lx.match_means"
        return f"result = {call(function, *steps.problem(s), edge_mean=s.edge_mean, noise=s.noise, seed=s.seed)}"
    data = call("datasets.load", s.data)
    if s.upload and s.data == "upload":
        data = call("lx.load_table", s.upload.name, s.label or None)
    lines = [
        f"from linreg_explorer.poset import datasets, {'depth, ' * (s.view == 'depth')}evaluation",
        f"data = {data}",
        f"train, test = evaluation.hold_out(data.y, {classify.MAX_ROWS})",
    ]
    if s.view == "depth":
        arguments = f"{MAX_DEPTH}, width={s.per_class} * len(set(data.y)), bins={s.bins}, seed={s.seed}"
        return "\n".join([*lines, f"result = depth.first_layer_signal(data.X[train], data.y[train], {arguments})"])
    model = f"model = {call('lx.PosetClassifier', **classify.parameters(s))}.fit(data.X[train], data.y[train])"
    iteration = min(s.step, playback(s).last_step) // 2
    return "\n".join([*lines, model, f"result = (model.predict(data.X[test], {iteration}) == data.y[test]).mean()"])


def table(s: PosetSettings, figure: str) -> Any:
    if s.view == "depth":
        return classify.signals(s)
    run = playback(s)
    step = min(s.step, run.last_step)
    if figure in ("hasse", "network"):
        theta = c.theta_from(c.log_p(run.theta_at(step)))
        poset, aliases = theta.poset, classify.aliases(s, run) if s.algorithm == "classifier" else {}
        values = zip(poset, theta.flat(), c.eta(theta).flat(), c.p(theta).flat(), strict=True)
        return records(
            [
                {"element": poset.name(element), "θ": t, "η": eta, "p": p}
                | ({"stands for": aliases.get(element)} if aliases else {})
                for element, t, eta, p in values
            ]
        )
    if figure in ("objective", "targets", "moves"):
        symbol, names = steps.OBJECTIVES[s.algorithm][0], steps.tracked_names(s, run)
        return records(
            [
                {"iteration": k / 2, symbol: run.objective[k], "step size": run.moves[k]}
                | {f"mass of {name}": value for name, value in zip(names, run.tracked[k], strict=True)}
                for k in range(run.last_step + 1)
            ]
        )
    counts, scores = classify.held_out(s, run, step)
    if figure == "accuracy":
        return records([{"model": name, "held-out accuracy": score} for name, score in scores.items()])
    if figure == "surface":
        _, points, probabilities = classify.surface(run, step)
        names = [*classify.features(s), *(f"P({name})" for name in run.source.classes_)]
        return records([dict(zip(names, [*a, *b], strict=True)) for a, b in zip(points, probabilities, strict=True)])
    classes = list(map(str, run.source.classes_))
    rows = zip(classes, counts, strict=True)
    return records(
        [
            {"true class": true} | {f"taken for {said}": n for said, n in zip(classes, row, strict=True)}
            for true, row in rows
        ]
    )
