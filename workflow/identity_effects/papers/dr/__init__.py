"""Kopparti and Weyde's experiments, and our further studies of DR units."""
