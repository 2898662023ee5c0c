"""Yang et al. (2025): identity rules in the prompts of language models."""
