"""The Regions tab: the true regions of a concrete network beside the bounds for its shape."""

from ...view import Tab
from .exports import FILES, code, table
from .settings import RegionSettings
from .showing import FORMULA, on_event, views

_LECTURE = ("preset", "layer", "width", "seed", "epoch")
TAB = Tab("regions", RegionSettings, views, FORMULA, code, table, _LECTURE, on_event, FILES)
