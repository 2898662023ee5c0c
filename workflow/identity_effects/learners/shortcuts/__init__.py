"""Fast paths. Each computes what a plain formula in a learner does, in fewer operations."""
