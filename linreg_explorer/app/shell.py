"""The dashboard: a bar of tabs, each built when it is first opened."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import ipywidgets as w

from ..checks import one_of
from .panel import Panel
from .view import Tab
from .widgets import assets, set_class, styled

TITLES = {
    "bounds": "Bounds",
    "gamma": "γ and B",
    "architectures": "Architectures",
    "poset": "Poset",
    "regions": "Regions",
}


def find_tab(name: str) -> Tab:
    """The tab of that name or title."""
    by_title = {title.lower(): key for key, title in TITLES.items()}
    key = by_title.get(name.lower(), name.lower()) if isinstance(name, str) else name
    return import_module(f".tabs.{one_of(key, TITLES, 'tab')}", __package__).TAB


class Dashboard(w.VBox):
    """``panels`` holds the tabs that have been opened, by name."""

    def __init__(self) -> None:
        self.panels: dict[str, Panel] = {}
        self._nav = styled(w.ToggleButtons(options=[(title, name) for name, title in TITLES.items()]), "lx-nav")
        self._nav.observe(lambda change: self.show(change["new"]), "value")
        bar = styled(w.HBox([styled(w.HTML("linreg explorer"), "lx-brand"), self._nav]), "lx-bar")
        self._frame = (assets(), bar)
        super().__init__(self._frame)
        styled(self, "lx-root", "lx-shell")
        self.show(self._nav.value)

    def show(self, name: str) -> Panel:
        """Show a tab, and return its panel."""
        tab = find_tab(name)
        if tab.name not in self.panels:
            self.panels[tab.name] = Panel(tab, tab.settings(), alone=False)
            self.children = (*self._frame, *self.panels.values())
        for key, panel in self.panels.items():
            set_class(panel, "lx-hidden", key != tab.name)
        self._nav.value = tab.name
        return self.panels[tab.name]


def dashboard(tab: str | None = None, **settings: Any) -> Dashboard | Panel:
    """The dashboard as a widget. With a tab's name, that panel alone, its settings given as keywords."""
    if tab is None:
        if settings:
            raise ValueError("settings belong to one tab: name it, as in dashboard('bounds', n0=20)")
        return Dashboard()
    found = find_tab(tab)
    return Panel(found, found.settings().changed(**settings))
