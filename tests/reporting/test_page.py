import pandas as pd
import pytest

from identity_effects.analysis.claims import Claim, verdict_table
from identity_effects.analysis.families import Comparison
from identity_effects.engine import timings
from identity_effects.files.csv_tables import write_csv
from identity_effects.papers.published_ratings import agreement
from identity_effects.reporting.record import data, studies
from identity_effects.reporting.record.page import page
from identity_effects.theory.checks import Check, check_table
from synthetic import write_experiment


def claim(name, difference):
    comparison = Comparison("x", pd.Series([difference] * 9), 0.1)
    return Claim(name, f"Says {name[0]}", "positive", "gap", [comparison])


@pytest.fixture
def text(tmp_path):
    cell = {"experiment": "alphabet_lstm", "encoding": "one-hot", "depth": 1}
    ratings = [cell | {"probe": probe, "rating": 1.0} for probe in ("AA", "xy")] * 40
    write_csv(tmp_path / "tables/identity_agreement.csv", agreement(pd.DataFrame(ratings)))
    claims = {
        "tables/identity_claims.csv": [claim("unheard_of", -1.0)],
        "tables/dr_claims.csv": [
            claim("at_chance_plain", -1.0),
            claim("imperfect_early", 1.0),
            claim("dr_generalises_alphabet", -1.0),
        ],
    }
    for file, own in claims.items():
        write_csv(tmp_path / file, verdict_table(own, 0.05).data)
    for _ in range(2):
        with timings.timed(tmp_path, "train_cnn", "abc"):
            pass
    attempts = pd.DataFrame(timings.attempts(tmp_path, ["abc", "other"]), columns=data.ATTEMPT)
    assert len(attempts) == 2
    return page(tmp_path, dict.fromkeys(claims, ""), [], attempts, 0, "A trial run")


def test_bars_are_counted_and_those_that_disagree_are_named(text):
    assert "1 of 2 published bars agree" in text
    assert "| one-hot | 1 | xy | 1.000 | 0.000 |" in text
    assert "| AA |" not in text


def test_our_own_hypotheses_do_not_count_as_a_papers_claims(text):
    assert "| DR units (Kopparti and Weyde) | 1 | 1 | 0 |" in text
    assert "(ours) | 0 | 1 | 0 |" in text
    assert "| Says u | contradicted | 0 / 1 / 0 | gap: −1.000 |" in text


def test_a_reason_is_given_only_for_what_the_run_contradicts(text):
    assert "The plain network can learn equality" in text
    assert "Early fusion does about" not in text
    assert text.count("no known reason") == text.count("no known reason: Says u.") == 1


def test_the_scale_is_stated_and_a_resumed_job_counts_once(text):
    assert "**A trial run.**" in text
    assert "| train\\_cnn | 1 |" in text


def test_the_checks_are_summed_up_by_their_worst_cases(tmp_path):
    cases = [(True, 1e-15), (True, 2e-12), (False, 0.5), (False, 0.02), (True, 3e-4)]
    checks = [Check("", "", covered, "", [size]) for covered, size in cases]
    write_csv(tmp_path / "checks.csv", check_table(checks).data)
    text = studies.theorem_checks(tmp_path / "checks.csv")
    assert "4 of 5" in text and "agree to 3e-04" in text and "by 0.020 or more" in text


def test_the_map_is_counted_for_the_plain_network(tmp_path):
    plain = ["not fitted"] * 3 + ["memorised", "partial", "similarity", "identity"]
    cells = [("none", own) for own in plain] + [("mid", "identity"), ("mid", "not fitted")]
    write_csv(tmp_path / "map.csv", pd.DataFrame(cells, columns=["fusion", "outcome"]))
    text = studies.equality_map(tmp_path / "map.csv")
    assert "Of 7 settings" in text and "95% in 2 and stays at chance in 4: 3 where" in text
    assert "2 of 9 cells" in text


def test_the_barrier_has_a_row_per_code_and_a_column_per_fusion(tmp_path):
    def gap(levels, trial):
        return 0.8 * (levels == {"encoding": "haar", "fusion": "mid"}) + 0.1 * (-1) ** trial

    sweep = {"encoding": ["one-hot", "haar"], "fusion": ["none", "mid"]}
    results = write_experiment(tmp_path, sweep, gap, trials=2)
    for cell in results.cells:
        cell |= {"task": {"kind": "alphabet"}, "learner": cell["levels"]}
    assert "| alphabet, haar | 0.00 ± 0.10 | 0.80 ± 0.10 |" in studies.barrier([results])
