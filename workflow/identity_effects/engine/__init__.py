"""Decides what is stale and who may write, and runs one job."""
