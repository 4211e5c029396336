"""The Architectures tab: skips, residuals and pools; Tables 1 and 2; real networks and users' own."""

from ...view import Tab
from .exports import as_json, code, table
from .settings import ArchitectureSettings
from .showing import FORMULA, on_event, views

_LECTURE = ("preset", "width", "skips")
TAB = Tab("architectures", ArchitectureSettings, views, FORMULA, code, table, _LECTURE, on_event, {"json": as_json})
