"""What the replication's claims measure beyond the columns of measures.csv."""

import numpy as np

from identity_effects.store.results import Results


def unseen_letter_rating(results: Results) -> np.ndarray:
    """(cells, trials): the mean rating of the four words that have no trained letter."""
    ratings = [
        [results.rating(word, **levels) for word in ("YY", "ZZ", "YZ", "ZY")]
        for levels in results.cell_levels
    ]
    return np.mean(ratings, axis=1)
