"""Stored files, and readers of users' files."""
