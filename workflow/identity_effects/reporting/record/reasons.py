"""Our reading of why a claim fails. The page shows one only where the run contradicts the claim."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    claims: tuple[str, ...]
    """How the claims' names begin."""
    finding: str
    cause: str


REASONS = (
    Reason(
        ("deja_vu_harder_undertrained",),
        "With the undertrained CNN, déjà vu is no harder than jamais vu.",
        "After one epoch the CNN encodes training and test images alike. The authors' own plots "
        "show the same.",
    ),
    Reason(
        ("any_scale_sgd_lstm", "any_scale_adam_lstm"),
        "Theorem 5 does not hold as printed.",
        "Its proof swaps one position of a pair whose halves share their weights. An LSTM with "
        "large initial input weights does tell YY from YZ a little. The paper's are small, so its "
        "figures stand.",
    ),
    Reason(
        ("haar_adam", "orthogonal_codes_fail_lstm"),
        "Orthogonal codes do not fail completely under Adam.",
        "The proof for Adam needs one-hot codes, and Haar codes leave a small gap.",
    ),
    Reason(
        ("at_chance", "ceiling", "split_ceiling_plain", "fits_plain"),
        "The plain network can learn equality.",
        "Whether it does depends on the learning rate and batch size, which the paper does not "
        "give. Where it stays at chance, it has mostly not fitted its training set either.",
    ),
    Reason(
        ("imperfect_early", "split_ceiling_early", "other_tasks_gain"),
        "Early fusion does about as well as mid fusion, or better.",
        "It gets the same DR units, and a hidden layer to combine them. We cannot tell what held "
        "it back in the paper, whose code is not public.",
    ),
    Reason(
        ("needs_little", "coverage_helps"),
        "DR networks are close to 100% at n = 10, but not at it.",
        "Coverage has no room left to help, and a few test pairs stay wrong.",
    ),
    Reason(
        ("low_dimension_helps",),
        "Low dimensions are harder for DR networks, not easier.",
        "We repeat no pair, which leaves 12 to train on at n = 3. The published accuracies there "
        "cannot come from four test pairs, so the paper's sets were built in another way.",
    ),
)

# By experiment and encoding, for bars that disagree with the published ones.
BAR_REASONS = {
    ("deja_vu_lstm", "cnn-97"): "On déjà vu digits with `cnn-97`, some of our LSTMs rate unseen "
    "digits near 1, equal or not, where the authors' stay near 0. These codes are almost exactly "
    "one-hot, so training hardly constrains the weights for 8 and 9. The likely cause is that our "
    "CNN is another random draw; we lack the authors' codes of that epoch to confirm it.",
}


def explain(claims: Iterable[str]) -> tuple[list[Reason], list[str]]:
    """The reasons that apply to these claims, and the claims that have none."""
    claims = list(claims)
    reasons = [own for own in REASONS if any(claim.startswith(own.claims) for claim in claims)]
    explained = tuple(start for own in reasons for start in own.claims)
    return reasons, [claim for claim in claims if not claim.startswith(explained)]
