"""The dashboard: settings, controls, panels and the launcher."""
