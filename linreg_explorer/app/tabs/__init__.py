"""One module a tab: its settings, and the view that they give. No widgets and no mathematics."""
