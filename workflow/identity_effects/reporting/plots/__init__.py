"""Figures. Each module draws one kind, and `style` saves them."""
