import ast
import subprocess
import sys

from reference import ROOT

import linreg_explorer as lx

PACKAGE = ROOT / "linreg_explorer"
MAY_IMPORT = {
    "bounds": set(),
    "poset": set(),
    "regions": {"bounds"},
    "figures": {"bounds", "poset", "regions"},
    "app": {"bounds", "poset", "regions", "figures"},
}


def test_imports_run_one_way():
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        if parts[0] in ("__init__", "__main__", "cli"):
            continue
        used = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                used |= {node.module.split(".")[0]} if node.module else {alias.name for alias in node.names}
        assert used & {*MAY_IMPORT, "cli"} <= MAY_IMPORT.get(parts[0], set()), path


def test_a_bound_loads_nothing_heavy():
    code = (
        "import sys, linreg_explorer as lx; net = lx.mlp(2, [4, 4]); lx.upper_bound(net); lx.log10_upper_bound(net);"
        "print(*{'ipywidgets', 'anywidget', 'plotly', 'pandas', 'sklearn', 'onnx', 'torch'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_every_public_name_exists():
    assert all(getattr(lx, name) for name in lx.__all__)
