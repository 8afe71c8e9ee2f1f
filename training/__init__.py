"""Trains the networks that leafgrade ships. See docs/training.md."""
