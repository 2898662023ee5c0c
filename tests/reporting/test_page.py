import pandas as pd
import pytest

from identity_effects.engine import timings
from identity_effects.files.csv_tables import write_csv
from identity_effects.papers.dr import record as dr_record
from identity_effects.papers.identity import agreement
from identity_effects.papers.theory import theorems
from identity_effects.reporting.record import data
from identity_effects.reporting.record.page import page
from identity_effects.theory.checks import Check, check_table
from synthetic import World, write_experiment


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    """Of a run in which every network scores 97% on vectors, and has a gap of −1 on letters."""
    folder = tmp_path_factory.mktemp("record")
    cell = {"experiment": "alphabet_lstm", "encoding": "one-hot", "depth": 1}
    ratings = pd.DataFrame([cell | {"probe": probe, "rating": 1.0} for probe in ("AA", "xy")] * 40)
    write_csv(folder / "tables/identity_agreement.csv", agreement.compare(ratings))
    write_csv(folder / "tables/identity_agreement_summary.csv", agreement.summarise(ratings))
    world = World(folder, lambda cell: {"test_accuracy": 0.97, "gap": -1.0})
    write_csv(folder / "tables/dr_claims.csv", world.table("dr_claims").data)
    for _ in range(2):
        with timings.timed(folder, "train_cnn", "abc"):
            pass
    attempts = pd.DataFrame(timings.attempts(folder, ["abc", "other"]), columns=data.ATTEMPT)
    assert len(attempts) == 2
    settings = world.plan.jobs["write_record", "record"].settings
    identity, _, dr = settings["studies"]
    studies = [identity | {"claims": []}, dr | {"claims": ["dr"]}]
    return page(folder, settings | {"note": "A trial run", "studies": studies}, {}, attempts)


def test_bars_are_counted_and_those_that_disagree_are_named(text):
    assert "| plotted in the paper | ours | 1 of 2 |" in text
    assert "| one-hot | 1 | xy | 1.000 | 0.000 |" in text
    assert "| AA |" not in text


def test_our_own_hypotheses_do_not_count_as_a_papers_claims(text):
    assert "| claims | supported | at most small | contradicted | not reproduced under" in text
    assert "| DR units (Kopparti and Weyde) | 8 | 18 | 0 | 7 |" in text
    assert ": our own claims | 0 | 6 | 6 | 0 |" in text


def test_a_reason_is_given_only_for_what_fails_and_with_the_runs_numbers(text):
    assert "for it and 13 against. It scores 97.0% at dimension 2, fusion none." in text
    assert "It gets the same DR units" not in text
    assert text.count("We know no reason") == 2


def test_the_scale_is_stated_and_a_resumed_job_counts_once(text):
    assert "**A trial run.**" in text
    assert "| train\\_cnn | 1 |" in text


def test_the_checks_are_summed_up_by_their_worst_cases(tmp_path):
    cases = [(True, 1e-15), (True, 2e-12), (False, 0.5), (False, 0.02), (True, 3e-4)]
    checks = [Check("", "", covered, "", [size]) for covered, size in cases]
    write_csv(tmp_path / "tables/theory_checks.csv", check_table(checks).data)
    text = theorems.record_section(tmp_path, {})
    assert "4 of 5" in text and "agree to 3e-04" in text and "by 0.020 or more" in text


def test_the_map_is_counted_for_the_plain_network(tmp_path):
    plain = ["not fitted"] * 3 + ["memorised", "partial", "similarity", "identity"]
    cells = [("none", own) for own in plain] + [("mid", "identity"), ("mid", "not fitted")]
    write_csv(tmp_path / "tables/dr_map.csv", pd.DataFrame(cells, columns=["fusion", "outcome"]))
    text = dr_record.equality_map(tmp_path, {"dr_map": None})
    assert "Of 7 settings" in text and "95% in 2 and stays at chance in 4: 3 where" in text
    assert "2 of 9 cells" in text


def test_the_barrier_has_a_row_per_code_and_a_column_per_fusion(tmp_path):
    def gap(levels, trial):
        return 0.8 * (levels == {"encoding": "haar", "fusion": "mid"}) + 0.1 * (-1) ** trial

    sweep = {"encoding": ["one-hot", "haar"], "fusion": ["none", "mid"]}
    results = write_experiment(tmp_path, sweep, gap, trials=2)
    for cell in results.cells:
        cell |= {"task": {"kind": "alphabet"}, "learner": cell["levels"]}
    assert "| alphabet, haar | 0.00 ± 0.10 | 0.80 ± 0.10 |" in dr_record.barrier(
        tmp_path, {"dr_alphabet": results}
    )
