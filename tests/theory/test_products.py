import json

import numpy as np
import pytest

from identity_effects.config.loading import load_config
from identity_effects.encodings import distributed, haar, one_hot
from identity_effects.learners.settings import Learner
from identity_effects.planning.plan import make_plan
from identity_effects.reporting.tables import write_table
from identity_effects.store.datasets import save_datasets
from identity_effects.store.results import Results
from identity_effects.tasks import alphabet
from identity_effects.tasks.common.datasets import make_datasets
from identity_effects.theory.coverage_tables import experiment_table, overview
from synthetic import World, write_experiment

ENCODINGS = {"one-hot": one_hot, "haar": haar, "distributed": distributed}
GAPS = {"one-hot": 0.0, "haar": 0.05, "distributed": 0.4}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Adam on three encodings, with gaps that scatter evenly about GAPS."""
    folder = tmp_path_factory.mktemp("results") / "theory_adam"
    scatter = np.linspace(-0.02, 0.02, 20)
    write_experiment(
        folder, {"encoding": list(GAPS)}, lambda cell, t: GAPS[cell["encoding"]] + scatter[t]
    )
    description = json.loads((folder / "experiment.json").read_text())
    files = []
    for cell, (name, module) in zip(description["cells"], ENCODINGS.items(), strict=True):
        cell |= {"encoding": {"kind": name}, "learner": Learner(optimizer="adam").model_dump()}
        files.append([folder.parent / f"{name}_{start}.h5" for start in (0, 15)])
        for start, path in zip((0, 15), files[-1], strict=True):
            trials = range(start, start + 15)
            datasets = make_datasets(alphabet.Settings(), module.Settings(), 0, trials)
            save_datasets(path, datasets, {}, "")
    (folder / "experiment.json").write_text(json.dumps(description))
    write_table(folder / "theory.csv", experiment_table(Results.load(folder), files))
    return Results.load(folder)


def test_each_prediction_stands_beside_its_own_cells_gap(results):
    rows = overview({"theory_adam": results.folder / "theory.csv"}).data
    assert rows[["cell", "swap", "conclusion"]].to_numpy().tolist() == [
        ["one-hot", "signed permutation", "no gap"],
        ["haar", "orthogonal", "none"],
        ["distributed", "invertible", "none"],
        ["distributed", "none", "none"],
    ]
    assert rows.groupby("cell")["trials"].sum().tolist() == [20, 20, 20]
    assert rows["gap_mean"].tolist() == pytest.approx([0, 0.05, 0.4, 0.4], abs=0.02)


def test_cells_whose_data_sets_are_not_read_say_why(results):
    results = Results.load(results.folder)
    results.cells[0]["encoding"] = None
    first, *others = experiment_table(results, [[], [], []]).shown["prediction"]
    assert "takes no encoding" in first and all("many exemplars" in text for text in others)


def test_the_span_figure_leads_from_one_hot_to_distributed(results):
    (results.folder.parent / "theory_codes").symlink_to(results.folder)
    codes = {"encoding": list(GAPS), "learner": {"kind": "feedforward"}}
    figure = World(results.folder.parent, None, theory_codes=codes).figure("theory_span_share")
    (mixes, gaps), (_, shares) = (ax.lines[0].get_data() for ax in figure.axes)
    assert list(mixes) == [0, 1]
    assert shares[0] == 0 and shares[1] > 0.8
    assert list(gaps) == pytest.approx([0, 0.4])


def test_a_cell_is_named_with_what_the_theorems_expect(results):
    world = World(results.folder.parent, None, theory_adam={"encoding": list(GAPS)})
    [ax] = world.figure("theory_haar_adam").axes
    lines = [label.get_text().splitlines() for label in ax.get_xticklabels()]
    assert [(words[0], words[-1]) for words in lines] == [
        ("one-hot", "no gap expected"),
        ("Haar", "no theorem"),
    ]


def test_the_target_needs_no_images():
    waiting, rules = make_plan(load_config()).targets["theory"], set()
    while waiting:
        rules |= {job.rule for job in waiting}
        waiting = [need for job in waiting for need in job.needs]
    assert {"check_theorems", "apply_theorems", "train_cells"} <= rules
    assert not rules & {"fetch_mnist", "train_cnn", "encode_images"}
