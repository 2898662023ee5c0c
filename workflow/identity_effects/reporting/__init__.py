"""Tables, plots and texts for readers."""
