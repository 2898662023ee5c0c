"""The replication repeats the first paper's cells and claims, on another seed."""

import pandas as pd
import pytest

from identity_effects.config.loading import load_config
from identity_effects.papers.identity.published import published
from identity_effects.papers.replication.measures import unseen_letter_rating
from identity_effects.planning.plan import make_plan
from project import ROOT
from synthetic import World


def stated(config):
    """Each claim by its name, with the settings of the cells in each of its tests."""

    def cells(places):
        found = (config.experiments[name].cells[index] for name, index in places)
        return [(cell.task, cell.encoding, cell.learner) for cell in found]

    return {
        claim.name: (
            claim.model_dump(
                exclude={"statement", "place", "reasons", "contrasts", "compared_with"}
            ),
            [(cells(contrast.cells), cells(contrast.against)) for contrast in claim.contrasts],
        )
        for study in config.studies
        for table in study.claims.values()
        for claim in table
        if not claim.ours
    }


@pytest.fixture(scope="module")
def replication():
    return load_config([ROOT / "config/open_claims.yaml"], {"papers": ["replication"]})


def test_six_claims_are_the_first_papers_on_one_fresh_seed(replication):
    first = load_config(values={"papers": ["identity"]})
    again, original = stated(replication), stated(first)
    assert len(again) == 6 and again == {name: original[name] for name in again}
    [seed] = {experiment.seed for experiment in replication.experiments.values()}
    assert seed != first.settings.seed


def test_the_ratings_are_compared_with_the_mean_of_the_published_bars(replication):
    bars = published().query(
        "experiment == 'alphabet_feedforward' and depth == 3 and encoding != 'distributed' "
        "and probe in ['YY', 'ZZ', 'YZ', 'ZY']"
    )
    claims = {claim.name: claim for claim in replication.studies[0].claims["replication"]}
    claim = claims["unseen_letters_rated_higher"]
    assert (len(bars), claim.value) == (8, round(bars["mean"].mean(), 2))
    assert [len(contrast.cells) for contrast in claim.contrasts] == [2]


def test_words_with_a_trained_letter_do_not_count_as_unseen():
    class Rated:
        cell_levels = ({"factor": 1}, {"factor": 2})

        def rating(self, word, factor):
            rating = {"YY": 0.1, "ZZ": 0.2, "YZ": 0.3, "ZY": 0.4}.get(word, 9)
            return pd.Series([factor * rating, 0, 0])

    assert unseen_letter_rating(Rated()).round(9).tolist() == [[0.25, 0, 0], [0.5, 0, 0]]


@pytest.mark.parametrize(("rating", "supported"), [(0.53, 2), (0.6, 3), (0.7, 4)])
def test_an_interval_is_drawn_past_the_line_where_its_test_is_supported(
    tmp_path, rating, supported
):
    def measure(settings):
        noise = 0.01 * (-1) ** settings["trial"]
        ratings = dict.fromkeys(["YY", "ZZ", "YZ", "ZY"], rating + noise)
        return ratings | {"test_loss": settings["depth"] * (1 + noise)}

    world = World(tmp_path, measure, make_plan(load_config(values={"papers": ["replication"]})))
    past = [
        low > ax.lines[0].get_xdata()[0]
        for ax in world.figure("replication_intervals").axes
        for (low, _), _ in ax.collections[0].get_segments()
    ]
    verdicts = world.table("replication_claim_tests").data["verdict"]
    assert past == list(verdicts == "supported") and sum(past) == supported
