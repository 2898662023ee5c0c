"""An answer in plain words is shown only where the run's verdicts bear it out."""

import pandas as pd
import pytest

from identity_effects.analysis.verdicts import NOT_REPRODUCED
from identity_effects.config import papers
from identity_effects.config.loading import load_config
from identity_effects.errors import InputError
from identity_effects.locations import PROJECT
from identity_effects.planning.plan import make_plan
from identity_effects.reporting.record.answer import LEFT_OPEN, answer
from identity_effects.reporting.record.paper_page import with_links
from identity_effects.reporting.record.sentence import OF_A_CLAIM, Sentence
from identity_effects.store.csv_tables import write_csv
from recorded import toy_paper

SENTENCES = [
    {"says": "Yes, by {one-hot.largest_mean:.1f}.", "when": {"one-hot": ["supported", "mixed"]}},
    {"says": "But not deep.", "when": {"deep": "contradicted"}},
]


def claims(verdicts):
    return pd.DataFrame(
        dict.fromkeys(OF_A_CLAIM, 0.42) | {"claim": name, "statement": name, "verdict": verdict}
        for name, verdict in verdicts.items()
    )


@pytest.mark.parametrize(
    ("verdicts", "said"),
    [
        ({"one-hot": "supported", "deep": "contradicted"}, "Yes, by 0.4. But not deep."),
        ({"one-hot": "mixed", "deep": NOT_REPRODUCED}, "Yes, by 0.4. But not deep."),
        ({"one-hot": "supported"}, "Yes, by 0.4. This run does not settle the rest."),
        (
            {"one-hot": "inconclusive", "deep": "contradicted", "wide": "supported"},
            "This run does not settle the question. The tests support “wide”. "
            "The tests go against “deep”.",
        ),
        (
            {"one-hot": "holds in most trials", "deep": "fails in most trials"},
            "This run does not settle the question. Most trials bear out “one-hot”. "
            "The tests go against “deep”.",
        ),
        (
            {"one-hot": "not run"},
            "This run does not settle the question. No claim is supported or contradicted.",
        ),
    ],
)
def test_a_sentence_needs_its_verdicts(tmp_path, verdicts, said):
    assert answer(tmp_path, SENTENCES, claims(verdicts)) == said


def test_a_sentence_may_rest_on_a_count_in_a_table(tmp_path):
    declared = [{"says": "None of {forks.rows}.", "when": {"forks.matches": "0"}}]

    def said():
        return answer(tmp_path, declared, claims({"other": "inconclusive"}))

    assert "does not settle" in said()
    write_csv(tmp_path / "tables/forks.csv", pd.DataFrame({"matches": [False, False, None]}))
    assert said() == "None of 3."
    write_csv(tmp_path / "tables/forks.csv", pd.DataFrame({"matches": [False, True, None]}))
    assert "does not settle" in said()


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        ({"answer": [{"says": "Yes.", "when": {"dept": "supported"}}]}, "Did you mean `depth`"),
        ({"answer": [{"says": "Yes.", "when": {"depth": "true"}}]}, "must be supported, "),
        ({"answer": [{"says": "Yes.", "when": {}}]}, "when"),
        ({"answer": [{"says": "{wide.tests}", "when": {"depth": "mixed"}}]}, "a NAME from `when`"),
        ({"answer": [{"says": "{depth.gap}", "when": {"depth": "mixed"}}]}, "a claim has no `gap`"),
        ({"answer": [{"says": "{depth.tests:q}", "when": {"depth": "mixed"}}]}, "format"),
        ({"further": {"two": "depth"}}, "no paper or claim 'two'"),
        ({"answer": [{"say": "Yes.", "when": {"depth": "mixed"}}]}, "Did you mean `says`"),
        ({"table": "ranks"}, "no table 'ranks'"),
    ],
)
def test_an_answer_that_cannot_be_checked_is_refused(tmp_path, monkeypatch, record, problem):
    text = toy_paper("one", {"depth": {"task": "alphabet"}}, **record)
    (tmp_path / "one.yaml").write_text(text)
    monkeypatch.setattr(papers, "FOLDER", tmp_path)
    with pytest.raises(InputError, match=rf"one\.yaml.*{problem}"):
        load_config(values={"papers": "one"})


def test_every_papers_answer_rests_on_claims_and_tables_that_its_full_run_has():
    config = load_config(values={"papers": [path.stem for path in papers.FOLDER.glob("*.yaml")]})
    for study in filter(lambda study: study.paper, config.studies):
        record = study.paper.entry.record
        named = {name for sentence in record.answer for name in Sentence(**sentence).sources}
        named |= {name for names in record.further.values() for name in names}
        named |= record.further.keys() - {*papers.names()}
        known = {claim.name for table in study.claims.values() for claim in table}
        assert named <= known | set(study.paper.tables) | {f"{study.paper.name}_agreement"}


def test_a_figure_of_ratings_explains_its_probes():
    jobs = make_plan(load_config(values={"papers": "identity"})).jobs
    letters, digits, losses = (
        jobs["draw_figure", name].caption
        for name in (
            "fig01_alphabet_feedforward_ratings",
            "fig07_digits_feedforward_ratings",
            "fig02_alphabet_feedforward_loss",
        )
    )
    assert letters.count("xy an unequal") == digits.count("X'8 is") == 1
    assert "X'8" not in letters and "xy" not in digits + losses


def test_another_study_is_linked_once_and_only_if_its_page_is_there():
    linked = with_links("The study `dr` and the\nstudy `webb`.", ["dr"])
    assert linked == "[The study `dr`](dr.md) and the\nstudy `webb`."
    assert with_links(linked, ["dr"]) == linked


def test_every_open_claim_of_the_record_gives_an_interval():
    tables = (PROJECT / "docs/reproduction/tables").glob("*_claims.csv")
    rows = pd.concat(map(pd.read_csv, tables))
    rows = rows[rows["verdict"].isin(LEFT_OPEN)]
    assert len(rows) and rows["conditions"].str.contains(r"\[.+, .+\]").all()
