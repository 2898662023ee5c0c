"""A paper's published values become a table and a figure beside ours."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from identity_effects.config import papers
from identity_effects.config.claims import among, candidates
from identity_effects.config.loading import load_config
from identity_effects.config.published import read_published
from identity_effects.errors import InputError
from identity_effects.planning.plan import make_plan
from identity_effects.store.csv_tables import write_csv
from synthetic import World

PAPER = """\
citation: A toy paper.
published: {file}
experiments:
  toy: {{task: alphabet, trials: 8, learner: {{depth: [1, 2], epochs: 5}}}}
  lone: {{task: alphabet, trials: 1}}
"""
HEADER = "experiment,depth,measure,at_epoch,value,sem,sd,n,source\n"


def measures(cell):
    """Accuracies of 0.6 and 0.7 on average."""
    accuracy = 0.5 + 0.1 * cell["depth"] + 0.01 * (cell["trial"] - 3.5)
    return {"test_accuracy": accuracy} | dict.fromkeys(["YY", "ZZ", "YZ", "ZY"], accuracy - 0.25)


@pytest.fixture
def plan_with(tmp_path, monkeypatch):
    folder = shutil.copytree(papers.FOLDER, tmp_path / "papers")
    (folder / "toys.yaml").write_text(PAPER.format(file=tmp_path / "published.csv"))
    monkeypatch.setattr(papers, "FOLDER", folder)

    def plan(*rows, **experiments):
        (tmp_path / "published.csv").write_text(HEADER + "\n".join(rows))
        return make_plan(load_config(values={"papers": ["toys"], "experiments": experiments}))

    return plan


def test_a_value_agrees_within_two_of_its_standard_errors_and_the_slack(tmp_path, plan_with):
    plan = plan_with(
        "toy,1,test_accuracy,,0.639,0.01,,10,near",
        "toy,1,test_accuracy,,0.641,0.01,,10,far",
        "toy,2,test_accuracy,,0.661,,0.04,16,near",
        "toy,2,test_accuracy,,0.659,,0.04,16,far",
        "toy,2,test_accuracy,,0.72,,,,near",
        "toy,2,test_accuracy,,0.721,,,,far",
        "toy,2,papers.replication.measures:unseen_letter_rating,,0.45,,,,near",
        "toy,2,validation_accuracy,,0.7,,,,not measured",
        "toy,3,test_accuracy,,0.8,,,,not run",
        "lone,,test_accuracy,,0.565,,,,near",
    )
    world = World(tmp_path, measures, plan)
    table = world.table("toys_agreement")
    rows = table.data
    assert list(rows["agrees"]) == list(rows["source"] == "near")
    assert list(rows["trials"]) == [8] * 7 + [0, 1]
    assert table.caption.startswith("5 of 9 ")
    trials = [measures({"depth": 1, "trial": trial})["test_accuracy"] for trial in range(8)]
    interval = stats.ttest_1samp(trials, 0).confidence_interval()
    assert tuple(rows.loc[0, ["low", "high"]]) == pytest.approx(tuple(interval))
    assert table.shown.loc[0, "published"] == "0.639 ± 0.010 (n = 10)"
    assert "papers.replication.measures" in plan.jobs["write_table", "toys_agreement"].modules

    rings = world.figure("toys_agreement").axes[0].lines[-2]
    np.testing.assert_allclose(rings.get_xdata(), [0.641, 0.659, 0.721, 0.7])


def test_a_point_of_the_curve_is_read_at_its_epoch(tmp_path, plan_with):
    plan = plan_with(
        "toy,2,test_accuracy,3,0.23,,,,near",
        "toy,1,test_loss,4,1.4,,,,near",
        "toy,1,test_accuracy,4,0.14,,,,no checkpoint",
        "toy,1,test_accuracy,6,0.16,,,,not reached",
    )
    curves = pd.DataFrame({"depth": np.repeat([1, 2], 5), "epoch": np.tile(range(1, 6), 2)})
    level = curves["depth"] + curves["epoch"] / 10
    curves = curves.assign(trials=7, test_mean=level, test_sd=0.1, test_accuracy_sd=0.1)
    curves["test_accuracy_mean"] = (level / 10).mask(curves["epoch"] == 4)
    world = World(tmp_path, measures, plan)
    write_csv(world._stored("toy") / "losses.csv", curves)
    rows = world.table("toys_agreement").data
    assert list(zip(rows["trials"], rows["agrees"], strict=True)) == [(7, 1), (7, 1), (0, 0)]


def test_an_edit_redoes_the_comparison_alone(plan_with):
    before, after = (plan_with(f"toy,1,test_accuracy,,{value},,,,x").jobs for value in (0.5, 0.6))
    changed = {name for name, job in before.items() if job.key != after[name].key}
    assert {job_id for job_id in changed if job_id[0] not in ("write_record", "write_page")} == {
        *(("write_table", "toys_agreement"), ("draw_figure", "toys_agreement"))
    }
    assert "toys_agreement" not in plan_with("toy,1,test_accuracy,,1,,,,x", toy=None).targets


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("tyo,1,test_accuracy,,0.5,,,,x", "no experiment 'tyo'. Did you mean `toy`"),
        ("toy,1,test_accuracy,,50%,,,,x", "value: Input should be a valid number"),
        ("toy,1,test_accuracy,,0.5,,0.1,,x", "give `sd` with `n`"),
        ("toy,1,test_accuracy,,0.5,,,,Table 1, top", "too many fields"),
    ],
)
def test_a_faulty_row_is_refused_with_its_line(plan_with, row, message):
    with pytest.raises(InputError, match=rf"published.csv, line 2: .*{re.escape(message)}"):
        plan_with(row)


@pytest.mark.parametrize("name", sorted(path.stem for path in papers.FOLDER.glob("*.yaml")))
def test_each_value_of_each_paper_picks_one_cell(name):
    config = load_config(values={"papers": [name]})
    cells = candidates(config.experiments)
    for value, settings in read_published(config.papers[0]):
        assert len(among(cells, {"experiment": value.experiment, **settings})) == 1, settings
