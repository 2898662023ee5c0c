"""What config/papers/ cannot say: published values, and figures or claims of one paper alone."""
