"""Bounds on the number of linear regions of an architecture."""
