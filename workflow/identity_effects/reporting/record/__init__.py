"""The record of a run: its raw numbers, and one page on what it found."""
