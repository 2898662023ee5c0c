"""One real run of the quick form of every paper that is not run by default."""

import pandas as pd
import pytest
import yaml

from identity_effects.config.loading import load_config
from identity_effects.config.papers import FOLDER
from identity_effects.planning.plan import make_plan
from project import ROOT, run

PRETRAINED = ["image_models", "yang"]
PAPERS = sorted(
    {path.stem for path in FOLDER.glob("*.yaml")}
    - {paper.name for paper in load_config().papers}
    - {*PRETRAINED}
)
ENTRANT = "sklearn.svm:SVC"
pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    """The results folder, and the papers' own tables and figures in it."""
    folder = tmp_path_factory.mktemp("quick_papers")
    study = folder / "study.yaml"
    settings = {"include": str(ROOT / "config/quick.yaml"), "papers": PAPERS, "entrants": ENTRANT}
    study.write_text(yaml.safe_dump(settings))
    config = load_config([study])
    targets = make_plan(config).targets
    # Not each experiment's plots and methods, which are alike for all studies and cost as much.
    jobs = (job for paper in PAPERS for job in targets[paper])
    products = [min(job.outputs) for job in jobs if job.rule in ("write_table", "draw_figure")]
    wanted = [config.settings.results / file for file in products]
    options = "--snakefile", ROOT / "Snakefile", "--configfile", study, "--cores", 2
    run("snakemake", *wanted, *options, cwd=folder)
    return folder / config.settings.results, products


def table(quick, name):
    return pd.read_csv(quick[0] / f"tables/{name}.csv")


def test_every_table_has_rows_and_every_figure_is_a_pdf(quick):
    results, products = quick
    for name in products:
        if name.endswith(".csv"):
            assert len(pd.read_csv(results / name)), name
        else:
            assert (results / name).read_bytes().startswith(b"%PDF"), name


@pytest.mark.parametrize("paper", PAPERS)
def test_each_paper_tests_a_claim_and_measures_what_it_compares(quick, paper):
    assert table(quick, f"{paper}_claims")["tests"].any()
    if f"tables/{paper}_agreement.csv" in quick[1]:
        assert table(quick, f"{paper}_agreement")["trials"].all()


def test_webbs_esbn_learns_sameness_from_two_glyphs_and_the_transformer_does_not(quick):
    accuracy = table(quick, "webb_agreement").set_index("kind")["mean"]
    assert accuracy["esbn"] > 0.9 > accuracy["transformer"]


def test_geigers_network_goes_from_chance_to_equality_as_its_training_set_grows(quick):
    rows = table(quick, "geiger_agreement").set_index(["experiment", "at_epoch"])["mean"]
    assert rows["geiger_equality", 1] < 0.6 < 0.9 < rows["geiger_equality", 20]
    assert 0 < rows["geiger_sequential", 25] <= 1


def test_tongs_rich_network_generalises_from_five_symbols_and_the_lazy_one_does_not(quick):
    rows = table(quick, "tong_by_symbols")
    rich, lazy = rows["test_accuracy"]
    assert rich > 0.8 > 0.6 > lazy
    assert (rows["best_test_accuracy"] >= rows["test_accuracy"]).all()


def test_only_context_norm_passes_the_leaderboards_near_misses(quick):
    ranking = table(quick, "leaderboard").set_index("learner")
    near = ranking["near_miss_mean"]
    assert near["feedforward + norm"] > 0.8 > near["feedforward + DR early"]
    assert ranking.loc["feedforward", "theory_for_one_hot"] == "must fail"


def test_an_entrant_is_trained_and_ranked(quick):
    entrant = table(quick, "leaderboard").set_index("learner").loc[ENTRANT]
    assert entrant["training"] > 0.6 > entrant["one-hot"]


@pytest.mark.slow
@pytest.mark.parametrize("paper", PRETRAINED)
def test_a_study_of_pretrained_models_runs_on_the_real_ones(tmp_path, paper):
    """It downloads them. Other tests have tiny models."""
    pytest.importorskip("transformers")
    run("identity_effects", "reproduce", paper, "--quick", "-C", f"papers=[{paper}]", cwd=tmp_path)
    assert pd.read_csv(tmp_path / f"results/quick/tables/{paper}_claims.csv")["tests"].any()
