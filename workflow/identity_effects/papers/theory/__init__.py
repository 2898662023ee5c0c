"""Brugiapaglia, Liu and Tupper's theorems."""
