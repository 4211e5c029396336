"""The view of EM step by step: both diagrams, and the plots of convergence."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

import numpy as np

from ....caching import cached, is_cached
from ....figures.learning import move_curves, objective_curves, target_curves
from ....figures.poset import Picture, hasse_diagram, network_drawing
from ....formatting import counted, rounded
from ....poset import coordinates as c
from ....poset.order import Element, Poset, node
from ....poset.playback import Playback, by_half_step, of_printed, of_repaired
from ....poset.printed import run_as_printed
from ....poset.repaired import MeanMatch, match_means
from ....progress import track
from ...view import View
from . import classify
from .settings import PosetSettings

_SYMBOLS = {"theta": "θ", "eta": "η", "p": "p"}
OBJECTIVES = {"printed": ("ψ", "ψ should settle"), "repaired": ("F", "F falls"), "classifier": ("J", "J rises")}
_KEPT_VALUES = 1_200_000  # of θ, over the iterations of one run


def problem(s: PosetSettings) -> tuple[list[int], list[float], list[float]]:
    """Layer sizes and the means to match, which are those of the worked example stretched to any size."""
    x, y = (
        np.interp(np.linspace(0, 2, n), range(3), m)
        for n, m in ((s.inputs, (0.2, 0.5, 0.8)), (s.outputs, (0.5, 0.3, 0.2)))
    )
    return [s.inputs, *s.hidden(s.width), s.outputs], x.round(4).tolist(), (y / y.sum()).round(4).tolist()


def _repaired(s: PosetSettings) -> MeanMatch:
    sizes, x, y = problem(s)
    return match_means(
        sizes, x, y, s.edge_mean, s.noise, s.seed, max_iter=min(600, _KEPT_VALUES // len(Poset(tuple(sizes))))
    )


@cached
def playback(s: PosetSettings) -> Playback:
    if s.algorithm == "printed":
        return of_printed(run_as_printed(*problem(s), s.edge_mean, s.noise, s.seed))
    return of_repaired(_repaired(s))


@cached
def _objective(s: PosetSettings) -> np.ndarray:
    if s.algorithm == "printed":
        return playback(s).objective
    return by_half_step(_repaired(s).objective if s.algorithm == "repaired" else classify.fit(s).objective_)


def tracked_names(s: PosetSettings, run: Playback) -> list[str]:
    if s.algorithm == "classifier":
        return list(map(str, run.source.classes_))
    poset = run.theta_at(0).poset
    return [poset.name(node(layer, i)) for layer in (0, len(poset.sizes) - 1) for i in range(poset.sizes[layer])]


def _sentence(s: PosetSettings, run: Playback, step: int) -> str:
    value, iterations = f"<b>{rounded(run.objective[step])}</b>", (run.last_step + 1) // 2
    where = f"After the {'ME'[step % 2]}-step of iteration {(step + 1) // 2}" if step else "At the start"
    if s.algorithm == "printed":
        return f"Luo et al.'s algorithm as printed: <b>{run.source.outcome}</b>. {where}, ψ = {value}."
    converged = run.source.converged if s.algorithm == "repaired" else run.source.converged_
    ending = f"it {'converges in' if converged else 'has not converged after'} {iterations} iterations"
    if s.algorithm == "classifier":
        return f"Our extension, EM for a latent chain, learns from labels; {ending}. {where}, J = {value}."
    state = "the picture is q, which meets the targets, and the model's F is still" if step % 2 else "F ="
    return f"Our repair of Luo et al.'s em matches means and does not classify; {ending}. {where}, {state} {value}."


def _sum(values: list[float]) -> str:
    return " + ".join(map(rounded, values)).replace("+ −", "− ")


def _explanation(theta: c.Values, element: Element) -> str:
    """An element's energy and its η, written out."""
    poset, p = theta.poset, c.p(theta)
    name, below = poset.name(element), poset.below(element)[1:]
    if not below:
        return (
            f"ε(⊥) = 0, so p(⊥) = e<sup>−ψ</sup> = <b>{rounded(p.bottom)}</b><br>η(⊥) = the sum of every p = <b>1</b>"
        )
    terms = " + ".join(f"θ({poset.name(each)})" for each in below)
    numbers = f" = {_sum([theta[each] for each in below])}" if element.rank == 2 else ""
    energy = f"Eq. {4 + element.rank}: ε({name}) = {terms}{numbers} = <b>{rounded(c.energy(theta)[element])}</b>"
    edges = [p[each] for each in poset.above(element)[1:]]
    parts = f"p({name}) = exp(ε − ψ) = exp({_sum([c.energy(theta)[element], -c.psi(theta)])})"
    if edges:
        parts = f"p({name}) + p at its {counted(len(edges), 'edge')} = "
        parts += _sum([p[element], *edges] if len(edges) <= 5 else [p[element], sum(edges)])
    return f"{energy}<br>Eq. 3: η({name}) = {parts} = <b>{rounded(c.eta(theta)[element])}</b>"


def views(s: PosetSettings, run: Playback, step: int) -> Iterator[View]:
    theta = run.theta_at(step)
    poset, chosen = theta.poset, None
    summary = "Click an element: what lies above and below it lights up, and its energy and η are written out here."
    if s.element:
        try:
            chosen = poset.find(s.element)
            summary = _explanation(theta, chosen)
        except ValueError as error:
            summary = escape(f"Element: {error}.")
    aliases: dict[Element, str] = {}
    notes: tuple[str, ...] = ()
    if classifies := s.algorithm == "classifier":
        aliases, notes = classify.aliases(s, run), classify.notes(s, run)
    values = {"theta": lambda each: c.theta_from(c.log_p(each)), "eta": c.eta, "p": c.p}[s.colour](theta)
    picture = Picture(values, _SYMBOLS[s.colour], chosen, aliases)
    figures = {
        "hasse": hasse_diagram(picture),
        "network": network_drawing(picture),
        "targets": target_curves(run, step, tracked_names(s, run), "class share" if classifies else "η"),
        "moves": move_curves(run, step, "largest change" if classifies else "largest Δθ"),
    }
    grid = ("hasse " * 5 + "network " * 4, "objective " * 3 + "targets " * 3 + "moves " * 3)

    def view(curves: dict[int, np.ndarray]) -> View:
        symbol, title = OBJECTIVES[s.algorithm]
        objective = objective_curves(curves, step, symbol, f"{title}: {counted(len(curves), 'seed')}", not classifies)
        return View(_sentence(s, run, step), figures | {"objective": objective}, grid, (11, 9), summary, notes)

    others = [s.fitting(k) for k in range(1, s.seeds)]
    if not all(is_cached(_objective, other) for other in others):
        yield view({s.seed: run.objective})
    yield view({s.seed: run.objective} | {other.seed: _objective(other) for other in track(others)})
