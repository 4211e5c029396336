"""Values computed outside this package, by independent prototypes."""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parents[1]
REFERENCE = json.loads((DATA / "reference.json").read_text())
