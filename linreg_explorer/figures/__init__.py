"""Results as plotly figures, in one theme."""
