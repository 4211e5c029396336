"""Concrete ReLU networks, and their true regions."""
