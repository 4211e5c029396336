"""Tables as CSV for a spreadsheet, and as LaTeX for a paper (docs/formats.md)."""

from __future__ import annotations

import csv
import io
import math
import numbers
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .checks import LimitError
from .formatting import BigInt, compact

if TYPE_CHECKING:
    import pandas as pd

VERSION = 1
MAX_LATEX_CELLS = 5_000
_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "×": r"$\times$", "÷": r"$\div$", "→": r"$\to$", "−": "$-$", "⊥": r"$\bot$"}
    | {"γ": r"$\gamma$", "θ": r"$\theta$", "η": r"$\eta$", "ψ": r"$\psi$", "₀": "$_0$", "₁": "$_1$", "₂": "$_2$"}
)


def _rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    table = table.reset_index() if any(table.index.names) else table
    yield tuple(table.columns)
    yield from table.itertuples(index=False, name=None)


def _is_gap(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _csv_cell(value: Any) -> str:
    if _is_gap(value):
        return ""
    if _is_whole(value):
        return str(BigInt(value))
    if isinstance(value, float):
        return f"{value:.11g}"  # log space vouches for no more
    text = str(value)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r")) else text


def to_csv(table: pd.DataFrame) -> str:
    """Integers keep every digit. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    # Text is quoted whole, since a spreadsheet may be set to split at semicolons or tabs as well.
    writer = csv.writer(buffer := io.StringIO(), lineterminator="\n")
    quoting = csv.writer(buffer, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in _rows(table):
        cells = list(map(_csv_cell, row))
        (quoting if re.search("[;\t\r]", "".join(cells)) else writer).writerow(cells)
    return buffer.getvalue()


def _latex_cell(value: Any) -> str:
    if _is_gap(value):
        return ""
    text = compact(value) if _is_whole(value) else f"{value:.7g}" if isinstance(value, float) else str(value)
    if _is_whole(value) or isinstance(value, float) or re.fullmatch(r"\d\.\d+e-?\d+", text):
        return "$" + re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text).replace(",", "{,}") + "$"
    return re.sub(r'"([^"]*)"', r"``\1''", " ".join(text.split()).translate(_LATEX))


def to_latex(table: pd.DataFrame) -> str:
    """A ``tabular`` that needs no package. Integers of more than 15 digits are rounded to four."""
    if table.size > MAX_LATEX_CELLS:
        raise LimitError(f"{table.size:,} cells are past the limit of {MAX_LATEX_CELLS:,} for LaTeX; take the CSV")
    header, *body = [list(map(_latex_cell, row)) for row in _rows(table)]
    sides = "".join("r" if any(row[k].startswith("$") for row in body) else "l" for k in range(len(header)))
    head, *lines = (" & ".join(row) + r" \\" for row in (header, *body))
    opening = [f"% linreg-explorer table, version {VERSION}", rf"\begin{{tabular}}{{{sides}}}"]
    return "\n".join([*opening, r"\hline", head, r"\hline", *lines, r"\hline", r"\end{tabular}", ""])


def records(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """A table whose cells stay as they are; pandas would turn a column of large or missing integers into floats."""
    import pandas as pd

    return pd.DataFrame(rows, dtype=object)
