"""A control for each kind of setting."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any, TypeVar

import ipywidgets as w

from .settings import Choice, Placed, Pools, Settings, Slider, Sliders, Spans, Spec, Text, Toggle

W = TypeVar("W", bound=w.DOMWidget)


def styled(widget: W, *classes: str) -> W:
    for name in classes:
        widget.add_class(name)
    return widget


def set_class(widget: w.DOMWidget, name: str, present: bool) -> None:
    if present != (name in widget._dom_classes):
        (widget.add_class if present else widget.remove_class)(name)


def button(label: str, action: Callable[[], None], tooltip: str = "") -> w.Button:
    widget = w.Button(description=label, tooltip=tooltip or label)
    widget.on_click(lambda _: action())
    return widget


def close_all(widget: w.Widget) -> None:
    """Close a widget with everything in it; ipywidgets keeps each one alive until then."""
    for part in (*getattr(widget, "children", ()), getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            close_all(part)
    widget.close()


class Control:
    """Shows one setting and its message, and calls ``on_change`` with each value that the user gives."""

    def __init__(self, name: str, spec: Spec, on_change: Callable[[Any], None]) -> None:
        self.spec, self._on_change = spec, on_change
        self._showing = False
        self.input = self.build(spec)
        self.message = styled(w.HTML(), "lx-message")
        self.box = styled(w.VBox([self.input, self.message]), "lx-control", f"lx-set-{name}")

    def build(self, spec: Any) -> Any:
        common = {"description": spec.label, "tooltip": spec.help or None}
        if isinstance(spec, Slider):
            kind = w.FloatSlider if isinstance(spec.step, float) else w.IntSlider
            widget = kind(min=spec.low, max=spec.high, step=spec.step, **common)
        elif isinstance(spec, Choice):
            options = [(label, key) for key, label in spec.options.items()]
            widget = (w.ToggleButtons if spec.buttons else w.Dropdown)(options=options, **common)
        elif isinstance(spec, Toggle):
            widget = w.Checkbox(indent=False, **common)
        elif isinstance(spec, Text):
            widget = w.Text(placeholder=spec.placeholder or "\u200b", continuous_update=False, **common)
        return self.watched(widget)

    def watched(self, widget: W) -> W:
        widget.observe(lambda _: self._showing or self._on_change(self.read()), "value")
        return widget

    def read(self) -> Any:
        return self.input.value

    def write(self, value: Any, settings: Settings) -> None:
        if isinstance(self.spec, Slider) and self.spec.reach:
            # A slider cannot have a range of one value; `show` greys it out instead.
            self.input.max = max(self.spec.reach(settings), self.spec.low + 1)
        self.input.value = value

    def show(self, value: Any, settings: Settings, keep_input: bool = False) -> None:
        """Follow the settings. ``keep_input`` leaves text that the user still has to mend."""
        self._showing = True
        try:
            if not keep_input:
                with self.input.hold_sync():
                    self.write(value, settings)
        finally:
            self._showing = False
        enabled = self.spec.enabled is None or self.spec.enabled(settings)
        if isinstance(self.spec, Slider) and self.spec.reach:
            enabled = enabled and self.spec.reach(settings) > self.spec.low
        set_class(self.box, "lx-hidden", not (self.spec.when is None or self.spec.when(settings)))
        set_class(self.box, "lx-off", not enabled)
        self.enable(self.input, enabled)

    def enable(self, widget: Any, enabled: bool) -> None:
        for child in getattr(widget, "children", ()):
            self.enable(child, enabled)
        if widget.has_trait("disabled"):
            widget.disabled = not enabled

    def say(self, message: str) -> None:
        self.message.value = message and f'<span role="alert">{escape(message)}</span>'


class ListControl(Control):
    """A row for each item, with buttons to add and remove rows."""

    spec: Any

    def build(self, spec: Any) -> w.VBox:
        self.rows: list[list[Any]] = []  # each row's input widgets
        self.high = spec.high if isinstance(spec, Sliders) else 1
        add = button(f"+ {spec.item}", self.add, f"Add a {spec.item}")
        head = styled(w.HBox([w.Label(spec.label, tooltip=spec.help or None), add]), "lx-list-head")
        return styled(w.VBox([head]), "lx-list")

    def new_row(self, number: int) -> tuple[list[Any], w.Widget]:
        label = f"{self.spec.item} {number}"
        if isinstance(self.spec, Pools):
            kinds = [("average, before", "average"), ("max, before", "max"), ("unpool, after", "unpool")]
            inputs = [
                w.IntSlider(min=1, description="layer"),
                w.Dropdown(options=kinds, description=label),
                w.IntSlider(min=2, max=Pools.MAX_WINDOW, description="window", tooltip="4 is a 2×2 window"),
            ]
            return inputs, w.VBox([inputs[1], inputs[0], inputs[2]])
        slider = (w.IntRangeSlider if isinstance(self.spec, Spans) else w.IntSlider)(min=1, description=label)
        return [slider], slider

    def add(self) -> None:
        items = self.read()
        if isinstance(self.spec, Sliders):
            new: Any = min(items[-1] + max(items[-1] // 4, 1), self.high)
        elif isinstance(self.spec, Pools):
            new = (min(len(items) + 2, self.high), "average", 4)
        else:
            start = len(items) % self.high + 1
            new = (start, min(start + 1, self.high))
        self._on_change((*items, new))

    def remove(self, index: int) -> None:
        self._on_change(tuple(item for k, item in enumerate(self.read()) if k != index))

    def read(self) -> tuple[Any, ...]:
        return tuple(row[0].value if len(row) == 1 else tuple(part.value for part in row) for row in self.rows)

    def write(self, value: Any, settings: Settings) -> None:
        if isinstance(self.spec, Placed):
            self.high = self.spec.depth(settings)
        boxes, spare = list(self.input.children[: len(value) + 1]), self.input.children[len(value) + 1 :]
        del self.rows[len(value) :]
        for index in range(len(self.rows), len(value)):
            inputs, body = self.new_row(index + 1)
            self.rows.append(list(map(self.watched, inputs)))
            remove = button("✕", partial(self.remove, index), f"Remove {self.spec.item} {index + 1}")
            boxes.append(styled(w.HBox([body, styled(remove, "lx-remove")]), "lx-row"))
        for row, item in zip(self.rows, value, strict=True):
            row[0].max = max(self.high, 2)
            for part, part_value in zip(row, item if len(row) > 1 else [item], strict=True):
                part.value = part_value
        self.input.children = boxes
        for box in spare:
            close_all(box)


def control_for(name: str, spec: Spec, on_change: Callable[[Any], None]) -> Control:
    return (ListControl if isinstance(spec, Sliders | Placed) else Control)(name, spec, on_change)
