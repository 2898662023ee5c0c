"""The words for a verdict on a claim. They stand apart, so that planning need not import SciPy."""

SUPPORTED, CONTRADICTED, INCONCLUSIVE = "supported", "contradicted", "inconclusive"
SMALL, MIXED = "at most small", "mixed"
NOT_RUN = "not run"
NOT_REPRODUCED = "not reproduced under the assumed settings"
HOLDS_IN_MOST, FAILS_IN_MOST = "holds in most trials", "fails in most trials"
VERDICTS = (
    *(SUPPORTED, HOLDS_IN_MOST, MIXED, SMALL),
    *(FAILS_IN_MOST, CONTRADICTED, NOT_REPRODUCED, INCONCLUSIVE, NOT_RUN),
)
UNSETTLED = (HOLDS_IN_MOST, FAILS_IN_MOST, INCONCLUSIVE)
"""The verdicts that leave the mean open."""
