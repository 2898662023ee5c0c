"""A paper is one file, and a user's study states claims in the same form."""

import re
import shutil

import pytest

from identity_effects.analysis.evidence import ReasonFormatter
from identity_effects.config import papers
from identity_effects.config.loading import load_config
from identity_effects.errors import InputError
from identity_effects.locations import PACKAGE, PROJECT
from identity_effects.planning.plan import make_plan
from synthetic import World

EXPERIMENTS = """\
experiments:
  toy:
    task: alphabet
    trials: 12
    encoding: [one-hot, distributed]
    learner: {depth: [1, 2], epochs: 50}
  lone: {task: alphabet, trials: 10, encoding: haar, learner: {depth: 2, learning_rate: 1e-3}}
"""
CLAIMS = """\
claims:
  - name: codes_help
    experiment: toy
    cells: {encoding: distributed}
    above: {encoding: one-hot}
"""
TOY = f"""\
citation: A toy paper.
{EXPERIMENTS}{CLAIMS}
quick:
  toy: {{trials: 3, learner: {{epochs: 5}}}}
figures:
  toy_loss:
    kind: curve
    x: epoch
    caption: The loss.
    target: toy_figure_1
    experiments: toy
    plot: {{title: Toy}}
"""


def gaps(cell):
    gap = 0.4 * (cell.get("encoding") == "distributed") + 0.1 * cell["depth"]
    return {"held_out_gap": gap + 0.05 * cell["trial"]}


@pytest.fixture
def toy_paper(tmp_path, monkeypatch):
    folder = shutil.copytree(papers.FOLDER, tmp_path / "papers")
    (folder / "toys.yaml").write_text(TOY)
    monkeypatch.setattr(papers, "FOLDER", folder)


def study(tmp_path, claims):
    (tmp_path / "study.yaml").write_text(EXPERIMENTS + claims)
    return load_config([tmp_path / "study.yaml"], {"papers": False})


def test_a_new_file_is_a_paper_with_targets_and_verdicts(tmp_path, toy_paper):
    plan = make_plan(load_config(values={"papers": ["toys"]}))
    assert set(plan.targets) == {
        *("toy", "lone", "toys", "toy_figure_1", "claims", "toys_claims", "record")
    }
    assert {"toy_loss", "toys_claims", "lone"} <= {job.name for job in plan.targets["toys"]}
    assert "train_cnn" not in {rule for rule, _ in plan.jobs}
    assert World(tmp_path, gaps, plan).verdicts("toys_claims").to_dict() == {
        "codes_help": "supported"
    }


def test_the_manuals_examples_are_a_study_and_a_paper(tmp_path, toy_paper):
    manual = (PROJECT / "docs/claims.md").read_text("utf-8")
    study_text, *_, paper = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "study.yaml").write_text(study_text, "utf-8")
    (papers.FOLDER / "manual.yaml").write_text(paper, "utf-8")
    config = load_config([tmp_path / "study.yaml"], {"papers": ["manual"], "quick": True})
    claims = [
        claim for study in config.studies for table in study.claims.values() for claim in table
    ]
    assert [len(claim.contrasts) for claim in claims] == [1, 2, 2]
    assert "toy_figure_1" in make_plan(config).targets


def test_another_paper_changes_no_key_but_the_records(toy_paper):
    def keys(names):
        jobs = make_plan(load_config(values={"papers": names})).jobs.values()
        return {(job.rule, job.key) for job in jobs if job.rule.startswith(("collect", "write_t"))}

    assert keys(["dr"]) < keys(["dr", "toys"])


def test_a_users_settings_win_over_the_quick_ones(toy_paper):
    values = {"papers": "toys", "quick": True, "experiments": {"toy": {"trials": 7}, "lone": None}}
    [toy] = load_config(values=values).experiments.values()
    assert (toy.trials, toy.cells[0].learner.epochs) == (7, 5)


def test_a_study_that_includes_the_default_file_gets_its_experiments_alone(tmp_path):
    (tmp_path / "study.yaml").write_text(f"include: {PROJECT / 'config/config.yaml'}")
    config = load_config([tmp_path / "study.yaml"], {"papers": False})
    assert (config.experiments.keys(), config.papers) == (load_config().experiments.keys(), [])


def test_an_unknown_paper_gets_a_hint():
    with pytest.raises(InputError, match=r"no paper 'identiy'\. Did you mean `identity`"):
        load_config(values={"papers": ["identiy"]})


def test_no_papers_reason_prints_a_gap_as_minus_zero():
    config = load_config(values={"papers": [path.stem for path in papers.FOLDER.glob("*.yaml")]})
    claims = [claim for paper in config.papers for claim in paper.claims]
    formats = re.findall(
        r"gap:([^}]*)}", " ".join(claim.if_higher + claim.if_lower for claim in claims)
    )
    assert {ReasonFormatter().format_field(-1e-6, spec).rstrip("0") for spec in formats} == {"0."}


def test_a_reason_keeps_every_other_minus_sign():
    reason = "{cell}: {gap:.1%}, {gap:.3f} and {gap:.0%}"
    assert ReasonFormatter().format(reason, cell="-0.0", gap=-0.004) == "-0.0: -0.4%, -0.004 and 0%"


def test_the_core_names_no_paper():
    names = re.compile(r"Brugiapaglia|Kopparti|papers\.\w+\.\w+:|jamais_vu|deja_vu|dr_(?!accuracy)")
    core = [*PACKAGE.glob("[ac]*/*.py"), *PACKAGE.glob("[ers]*/**/*.py"), *PACKAGE.glob("pl*/*.py")]
    assert len(core) > 50
    assert [path.name for path in core if names.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("claim", "tests"),
    [
        (
            "experiment: toy, cells: {encoding: distributed}, above: {encoding: one-hot}",
            {
                "(distributed, depth 1) − (one-hot, depth 1)": 0.4,
                "(distributed, depth 2) − (one-hot, depth 2)": 0.4,
            },
        ),
        (
            "cells: {experiment: toy, depth: 2}, pool: encoding, above: {depth: 1}",
            {"(one-hot and distributed, depth 2) − (one-hot and distributed, depth 1)": 0.1},
        ),
        (
            "cells: {learning_rate: 0.001, encoding: haar, task: alphabet}, near: 0.4",
            {"lone": 0.425},
        ),
        (
            "experiment: lone, below: {experiment: toy, encoding: distributed}",
            {"(lone) − (toy, distributed, depth 2)": -0.4},
        ),
    ],
)
def test_a_users_claim_finds_and_pairs_its_cells(tmp_path, claim, tests):
    plan = make_plan(study(tmp_path, f"claims: [{{name: mine, {claim}}}]"))
    assert [job.name for job in plan.targets["claims"]] == ["study_claims", "study_claim_tests"]
    found = World(tmp_path, gaps, plan).table("study_claim_tests").data
    assert dict(zip(found["comparison"], found["mean"], strict=True)) == pytest.approx(tests)


def test_learners_are_compared_across_settings_that_only_one_has():
    learners = [{"kind": "lstm", "gates": ["sigmoid", "piecewise"]}, {"kind": "feedforward"}]
    claim = {"name": "c", "cells": {"gates": "sigmoid"}, "above": {"kind": "feedforward"}}
    experiments = {"e": {"task": "alphabet", "learner": learners}}
    config = load_config(values={"papers": False, "experiments": experiments, "claims": [claim]})
    [contrast] = config.studies[0].claims["study"][0].contrasts
    assert contrast.label == "(lstm, gates sigmoid) − (feedforward)"


def test_results_without_the_held_out_gap_are_judged_by_the_gap_and_say_so(tmp_path):
    world = World(
        tmp_path,
        lambda cell: {"gap": gaps(cell)["held_out_gap"]},
        make_plan(study(tmp_path, CLAIMS)),
    )
    [row] = world.table("study_claims").data.to_dict("records")
    assert (row["verdict"], row["warning"]) == (
        *("supported", "trials of toy have no `held_out_gap`, so `gap` stands in"),
    )


@pytest.mark.parametrize(
    ("claim", "mean", "warning"),
    [
        (
            "above: {experiment: toy, encoding: one-hot}",
            0,
            "trials of lone have no `held_out_gap`, so `gap` stands in",
        ),
        (
            "measure: held_out_loss, above: 0",
            1,
            "trials of lone have no `held_out_loss`, and are left out",
        ),
    ],
)
def test_older_trials_beside_new_ones_fake_no_effect_and_no_divergence(
    tmp_path, claim, mean, warning
):
    def measure(cell):
        is_older = cell["learning_rate"] == 0.001 and cell["trial"] < 3
        return {"gap": 0.9} | ({} if is_older else {"held_out_gap": 0.2, "held_out_loss": 1})

    plan = make_plan(study(tmp_path, f"claims: [{{name: mine, experiment: lone, {claim}}}]"))
    [row] = World(tmp_path, measure, plan).table("study_claims").data.to_dict("records")
    assert (row["largest_mean"], row["warning"]) == (pytest.approx(mean), warning)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        (
            "experiment: toy",
            "experiment: tyo",
            10,
            "no cell has experiment 'tyo'. Did you mean `toy`",
        ),
        ("experiment: toy", "measure: test_acc", 10, "no measure 'test_acc'. Did you mean"),
        ("experiment: toy", "measure: 'os:getcwd'", 10, "no measure"),
        ("{encoding: distributed}", "{dept: 2}", 11, "no setting 'dept'. Did you mean `depth`"),
        (
            "{encoding: distributed}",
            "{depth: [2, 3]}",
            11,
            "no cell has depth '3'. Choose from: 1, 2",
        ),
        ("{encoding: one-hot}", "{encoding: haar}", 12, "no cell has encoding 'haar'"),
        ("{encoding: one-hot}", "{encoding: distributed}", 12, "no other cell to compare with"),
        ("{encoding: one-hot}", "much", 12, "should be a number, or be a group"),
        ("{encoding: one-hot}", "90", 9, "`above` is 90, but `held_out_gap` lies between -1 and 1"),
        ("experiment: toy", "margin: 5", 9, "`margin` is 5"),
        ("above", "abov", 12, "Did you mean `above`"),
        ("experiment: toy", "near: 0", 9, "exactly one of"),
        ("experiment: toy", "each: dept", 10, "no setting 'dept'"),
        ("experiment: toy", "if_lower: 'By {gap.real}'", 9, "a reason has no"),
        ("- name", "- {name: codes_help, above: 0}\n  - name", 10, "two claims are called"),
        ("- name", "- text\n  - name", 9, "should be a group"),
    ],
)
def test_a_faulty_claim_is_refused_with_its_line(tmp_path, right, wrong, line, message):
    with pytest.raises(InputError, match=rf"study.yaml, line {line}: claims.*{re.escape(message)}"):
        study(tmp_path, CLAIMS.replace(right, wrong))
