"""Draws the trays, symptoms and camera faults that the public photos lack."""
