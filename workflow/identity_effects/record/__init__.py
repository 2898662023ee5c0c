"""Writes the shipped trials and the pages that follow from them, and verifies them."""
