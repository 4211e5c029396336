"""Panels without a browser."""

import json
import math
import threading

import plotly.graph_objects as go
import pytest

import linreg_explorer as lx
from linreg_explorer.app.links import TITLES, find_tab
from linreg_explorer.app.runner import Runner
from linreg_explorer.app.settings import Choice, Slider, Toggle
from linreg_explorer.app.tabs.regions.settings import PRESETS
from linreg_explorer.figures import theme
from linreg_explorer.progress import checkpoint

#: For each tab, the settings from which every visible control is moved to each of its ends.
STARTS = [
    ("bounds", {}),
    ("bounds", {"view": "all"}),
    ("bounds", {"view": "heatmap", "depth": 2}),
    ("gamma", {}),
    ("gamma", {"matrix": "B"}),
    ("architectures", {"pools": [(2, "max", 4)]}),
    ("architectures", {"preset": "resnet18", "size": "16", "method": "tightest"}),
    ("poset", {"element": "h1.2", "step": 3, "seeds": 1}),
    ("poset", {"algorithm": "printed", "element": "x1-h1.1", "step": 99}),
    ("poset", {"algorithm": "classifier", "element": "⊥", "seeds": 1}),
    ("poset", {"view": "result", "data": "moons"}),
    ("poset", {"view": "depth"}),
    ("regions", {"seeds": 2, "skips": [(1, 2), (2, 3)], "zoom": "0, 1, 0, 9"}),
    ("regions", {"n0": 1, "seeds": 1}),
    ("regions", {"view": "efficiency", "seeds": 1}),
    ("regions", {"view": "training", "layers": "3-3"}),
]
SLOW = {"upload", "vgg16", "resnet18", "resnet50", "densenet121", "unet"}


def extremes(settings):
    for name, spec in settings.specs().items():
        if spec.when and not spec.when(settings):
            continue
        if isinstance(spec, Slider):
            values = [spec.low, spec.reach(settings) if spec.reach else spec.high]
        else:
            values = spec.options if isinstance(spec, Choice) else [True, False] * isinstance(spec, Toggle)
        yield from (settings.changed(**{name: value}) for value in values if value not in SLOW)


@pytest.mark.parametrize(("name", "start"), STARTS, ids=str)
def test_every_control_at_its_ends_gives_valid_figures(name, start):
    tab = find_tab(name)
    for settings in dict.fromkeys(extremes(tab.settings().changed(**start))):
        *_, view = tab.views(settings)
        assert view.sentence.endswith(".") and "nan" not in view.sentence.split(), settings
        for figure in view.figures.values():
            go.Figure(json.loads(figure.to_json(validate=False)))


def test_every_tab_is_covered():
    assert {name for name, _ in STARTS} == set(TITLES)


def test_a_panel_alone_takes_settings():
    panel = lx.dashboard("Bounds", n0=2, widths=[4], depth=2, method="ours")
    assert panel.wait().figures["ratio"].data[0].y[-1] == pytest.approx(115 / 121)
    panel.update(preset="1(b)")
    assert "100 inputs" in panel.wait().sentence and panel.controls["n0"].input.value == 100


@pytest.mark.parametrize(
    ("tab", "settings", "message"),
    [
        ("nope", {}, "unknown tab"),
        (None, {"n0": 3}, "one tab"),
        ("bounds", {"n": 3}, "unknown setting 'n'"),
        ("bounds", {"n0": 257}, "limit of 256"),
        ("bounds", {"widths": []}, "1 to 8"),
        ("bounds", {"layers": "3x201"}, "limit of 200"),
        ("gamma", {"d": 7}, "limit of 6"),
        ("architectures", {"skips": [(1, 9)]}, "outside the network"),
    ],
)
def test_bad_settings(tab, settings, message):
    with pytest.raises(ValueError, match=message):
        lx.dashboard(tab, **settings)


def test_bad_text_stays_beside_its_message_and_is_escaped():
    panel = lx.dashboard("architectures")
    before, control = panel.wait(), panel.controls["sizes"]
    control.input.value = "4-<b>-1"
    assert panel.wait() is before and "&lt;b&gt;" in control.message.value
    panel.controls["n0"].input.value = 5
    assert control.input.value == "4-<b>-1" and control.message.value
    control.input.value = "4-4x4-1"
    assert not control.message.value and panel.settings.residuals == ((4, 4),)


def test_the_last_request_wins():
    runner, started, finished = Runner(lambda _: None), threading.Event(), []

    def endless():
        started.set()
        while True:
            checkpoint()

    runner.submit(endless)
    started.wait()
    for number in range(5):
        runner.submit(lambda number=number: finished.append(number))
    assert runner.wait(30) and finished[-1] == 4


@pytest.mark.parametrize(("counts", "shown"), [([3, 8], ["3", "4", "6", "8"]), ([7, 64], ["10", "20", "50"])])
def test_a_short_log_axis_has_plain_numbers(counts, shown):
    low, high = map(math.log10, counts)
    ticks = theme.power_ticks([low, high])
    marks = zip(ticks["tickvals"], ticks["ticktext"], strict=True)
    assert [text for at, text in marks if low - 1e-9 <= at <= high + 1e-9] == shown


def test_only_controls_that_act_are_shown():
    specs = (settings := find_tab("regions").settings()).specs()
    for changes in [{"n0": 1}, {"n0": 3}, *({"preset": preset} for preset in PRESETS)]:
        changed = settings.changed(**changes)
        assert specs["colour"].when(changed) == specs["zoom"].when(changed) == (changed.network().input_dim > 1)
    assert find_tab("poset").settings().changed(view="depth").algorithm == "classifier"
