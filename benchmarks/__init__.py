"""Measurements of speed. Run them from a checkout, on a quiet machine."""
