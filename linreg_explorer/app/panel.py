"""One tab as a widget: control → settings → view → plots."""

from __future__ import annotations

import logging
from functools import partial
from html import escape
from typing import Any

import ipywidgets as w

from ..progress import Cancelled
from .controls import control_for
from .runner import Runner
from .settings import Settings, Text
from .view import Point, Tab, View
from .widgets import Stage, assets, button, close_all, on_message, set_class, styled

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())


class Panel(w.VBox):
    """``settings`` are the current ones, and ``view`` is what the plots show."""

    def __init__(self, tab: Tab, settings: Settings, alone: bool = True) -> None:
        self.tab, self.settings = tab, settings
        self.view: View | None = None
        self.controls = {
            name: control_for(name, spec, partial(self._edited, name)) for name, spec in settings.specs().items()
        }
        self._runner = Runner(self._show_progress)
        self._status, self._stage = styled(w.HTML(), "lx-message"), Stage()
        on_message(self._stage, self._plot_event)
        self._progress = w.FloatProgress(max=1, description="Working…")
        self._busy = styled(w.HBox([self._progress, button("Cancel", self.cancel)]), "lx-busy", "lx-hidden")
        side, top = ([c.box for c in self.controls.values() if c.spec.top == place] for place in (False, True))
        screen = [styled(w.HBox(top), "lx-top"), self._status, self._stage]
        formula = styled(w.HTML(f"<details><summary>Formula and source</summary>{tab.formula}</details>"), "lx-formula")
        main = styled(w.VBox([styled(w.VBox(screen), "lx-screen"), formula, self._busy]), "lx-main")
        self._body = styled(w.HBox([styled(w.VBox(side), "lx-side"), main]), "lx-panel", f"lx-tab-{tab.name}")
        super().__init__([assets(), self._body] if alone else [self._body], layout={"margin": "0", "flex": "none"})
        set_class(self, "lx-root", alone)
        self.apply(settings)
        self.wait(1.0)  # a quick first view travels with the widget itself

    def update(self, **changes: Any) -> None:
        """Change settings as the controls would. Raises ``ValueError`` for a bad one."""
        self.apply(self.settings.changed(**changes))

    def apply(self, settings: Settings, cause: str | None = None) -> None:
        previous, self.settings = self.settings, settings
        for name, control in self.controls.items():
            value = getattr(settings, name)
            unmended = bool(control.message.value) and isinstance(control.spec, Text)
            unmended = unmended and name != cause and value == getattr(previous, name)
            control.show(value, settings, keep_input=unmended)
            if not unmended:
                control.say("")
        self._status.value = ""
        self._runner.submit(partial(self._compute, settings, cause))

    def wait(self, timeout: float | None = None) -> View | None:
        """The view, once the work is done or ``timeout`` seconds have passed."""
        self._runner.wait(timeout)
        return self.view

    def cancel(self) -> None:
        self._runner.cancel()
        self._status.value = "Cancelled. The plots show the last finished result; change a setting to go on."

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            self._runner.cancel()
            close_all(self._body)
        super().close()

    def _edited(self, name: str, value: Any) -> None:
        try:
            self.apply(self.settings.changed(**{name: value}), name)
        except ValueError as error:
            self.controls[name].say(str(error))

    def _plot_event(self, point: Point) -> None:
        try:
            if changes := self.tab.on_event and self.tab.on_event(self.settings, point["figure"], point):
                self.update(**changes)
        except ValueError as error:
            self._status.value = escape(str(error))

    def _compute(self, settings: Settings, cause: str | None) -> None:
        try:
            for item in self.tab.views(settings):
                if isinstance(item, View):
                    self._stage.show(item)
                    self.view = item
                else:
                    self.controls[item.setting].offer(item.value, settings)
        except Cancelled:
            raise
        except Exception as error:
            message = str(error)
            if not isinstance(error, ValueError):
                log.exception("the %s tab failed on %r", self.tab.name, settings)
                message = f"This view could not be drawn ({type(error).__name__}: {error})."
            if settings is self.settings and cause:
                self.controls[cause].say(message)
            elif settings is self.settings:
                self._status.value = escape(message)

    def _show_progress(self, done: float | None) -> None:
        set_class(self._busy, "lx-hidden", done is None)
        self._progress.value = done or 0.0
