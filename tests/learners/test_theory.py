"""A learner claims a theorem only where coupled runs of the real trainer bear it out."""

import pytest

from identity_effects.api import make_task
from identity_effects.learners.common.kinds import make_learner
from identity_effects.theory.coupling import swap_discrepancy
from identity_effects.theory.coverage import predict

DATA = {
    name: make_task("alphabet", name.lower(), trials=1).datasets[0] for name in ("one-hot", "Haar")
}
SGD = {"optimizer": "sgd", "learning_rate": 0.05}
NORM, BARE = {"context_norm": True}, {"encoder": "none"}
COVERED = [
    ("transformer", {**NORM, "identity": "both", "encoder": "linear"}, "one-hot", "symmetry only"),
    ("esbn", {**NORM, **SGD}, "Haar", "symmetry only"),
    ("corelnet", {**SGD, "encoder": "mlp"}, "Haar", "symmetry only"),
    ("relation-net", {**SGD, "weight_prior": "l2", "encoder_units": 4}, "Haar", "symmetry only"),
    ("relation-net", {**SGD, **BARE}, "Haar", "symmetry only"),
    ("siamese", {"neighbours": True}, "one-hot", "symmetry only"),
    ("feedforward", {**SGD, "richness": 2}, "Haar", "no gap"),
    ("feedforward", {"init": "glorot"}, "one-hot", "no gap"),
]


@pytest.mark.parametrize(("kind", "settings", "codes", "conclusion"), COVERED, ids=str)
def test_covered_learners(kind, settings, codes, conclusion):
    assert predict(make_learner(kind, "", **settings), DATA[codes]).conclusion == conclusion


@pytest.mark.parametrize(
    ("kind", "settings", "reason"),
    [
        *((kind, NORM, "context normalisation") for kind in ("feedforward", "lstm", "siamese")),
        ("feedforward", {"weight_prior": "l2"}, "the weight prior"),
        ("feedforward", {"init": "glorot"}, "uniform initialisation"),
        ("relation-net", {**BARE, "weight_prior": "l2"}, "the weight prior"),
        ("siamese", {}, "uniform initialisation"),
        ("esbn", BARE, "before any weight"),
        ("corelnet", BARE, "before any weight"),
        ("transformer", BARE, "residual path"),
    ],
)
def test_the_others_say_why_not(kind, settings, reason):
    prediction = predict(make_learner(kind, "", **SGD | settings), DATA["Haar"])
    assert prediction.conclusion == "none" and reason in prediction.reason


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "settings", "codes", "conclusion"), COVERED, ids=str)
def test_coupled_runs_agree_on_what_is_claimed_and_no_more(kind, settings, codes, conclusion):
    learner = make_learner(kind, "", units=16, epochs=10, batch_size="full", **settings)
    assert swap_discrepancy(learner, DATA[codes]) < 1e-9
    if conclusion == "symmetry only":
        assert swap_discrepancy(learner, DATA[codes], last_only=True) > 1e-6
