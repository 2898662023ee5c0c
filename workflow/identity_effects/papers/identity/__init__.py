"""Brugiapaglia, Liu and Tupper's experiments."""
