"""The record of two toy papers that share a cell."""

import re

import pandas as pd
import pytest

from identity_effects.config import papers
from identity_effects.config.loading import load_config
from identity_effects.core.jobs import with_needs
from identity_effects.errors import InputError
from identity_effects.planning.plan import make_plan
from recorded import toy_paper, write_record
from synthetic import plan_of

AGREEMENT = {"function": "reporting.tables:number", "caption": "Values.", "experiments": "a1"}
OURS = {
    "name": "mine",
    "ours": True,
    "measure": "gap",
    "below": 0.5,
    "if_higher": "It is {gap:.1f}.",
}


def depth(*depths, trials=10):
    return {"task": "alphabet", "trials": trials, "learner": {"depth": list(depths)}}


def gap(cell):
    return {"gap": 0.9 * (cell["depth"] == 1) + 0.001 * cell["trial"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("record")
    first = {f"a{layers}": depth(layers) for layers in range(1, 8)}
    files = {
        "one": toy_paper(
            "one", first, {"tables": {"one_agreement": AGREEMENT}}, figure="one_second"
        ),
        "two": toy_paper("two", {"b": depth(1, trials=12)}, {"claims": [OURS]}),
        "bare": "{citation: Nobody., experiments: {c: {task: alphabet}}}",
    }
    for name, text in files.items():
        (root / f"{name}.yaml").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(papers, "FOLDER", root)
        values = {"papers": list(files), "scale": {"label": "A trial run"}}
        plan = make_plan(load_config(values=values))
    [cell] = plan.jobs["collect_results", "a2"].settings["cells"]
    adopted = [{"work": f"trials/{cell['key']}", "from": "trials/old", "trials": [3, 4]}]
    tables = {"one_agreement": {"agrees": [True, False, True, None]}}
    folder = write_record(root / "results", plan, gap, adopted, tables)
    record = plan.jobs["write_record", "record"]
    planned = {
        file for job in (record, *record.needs) for file in (*job.outputs, *job.side_outputs)
    }
    written = {path.relative_to(folder.parent).as_posix() for path in folder.rglob("*.*")}
    assert written == {file for file in planned if file.startswith("record/")}
    return folder


def read(folder, name):
    return (folder / f"{name}.md").read_text("utf-8")


def costs(text):
    found = re.findall(r"^\| ([^|]+) \| ([\d,]+) \|", text, re.M)
    return {name: int(seconds.replace(",", "")) for name, seconds in found}


def test_the_front_page_sums_up_each_paper(folder):
    head, one, two, _, _ = read(folder, "README").split("\n## ")
    assert "**A trial run.**" in head
    assert "Does one hold?" in one and "(figures/one_second.png)" in one and "one_first" not in one
    assert "The paper's 7 claims:** 1 holds in most trials and 6 contradicted." in one
    assert "[2 of 3](tables/one_agreement.md)" in one
    assert one.count("(contradicted)") == 4 and "and [2 more]" in one
    assert one.split("What stays open")[1].count("(holds in most trials)") == 1
    assert "Our own 1 claim:** 1 fails in most trials." in two and "The paper's" not in two
    assert "(figures/two_first.png)" in two and "Published values" not in two


def test_a_reason_is_given_with_the_runs_numbers(folder):
    assert re.search(r"0 of 1 tests for it and 1 against\. .*\. It is 0\.9\.", read(folder, "two"))
    assert read(folder, "one").count("We know no reason") == 6


def test_every_total_is_the_sum_of_its_rows(folder):
    front, one, two = (costs(read(folder, name)) for name in ("README", "one", "two"))
    for rows in (front, one, two):
        assert 2 * rows["total"] == sum(rows.values())
    assert (front["The one paper"], front["The two paper"]) == (one["total"], two["total"])
    files = ["stages.csv"], ["one_costs.csv", "two_costs.csv"]
    for names in files:
        assert (
            sum(pd.read_csv(folder / name)["cpu_seconds"].sum() for name in names) == front["total"]
        )


def test_shared_trials_count_for_the_first_paper_and_the_second_says_so(folder):
    assert costs(read(folder, "one"))["a1"] == 30
    assert costs(read(folder, "two"))["b"] == 6
    assert re.search(r"counted elsewhere: 3\d s for \[one\]", read(folder, "two"))
    assert "too low" not in read(folder, "README")


def test_a_page_says_where_its_numbers_come_from(folder):
    one, two = read(folder, "one"), read(folder, "two")
    assert "- Trials: 70, in 7 cells\n" in one and "a sample had repeated: 1 cell\n" in one
    assert "- Trials: 12, in 1 cell\n- Seed: 0\n- Libraries: x 1" in two
    assert "| b | 6 | c | Abacus |" in two


def test_every_link_leads_somewhere(folder):
    links = [re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")) for page in folder.glob("*.md")]
    assert all(links) and all((folder / link).is_file() for of_page in links for link in of_page)


def test_an_unknown_headline_figure_is_refused(tmp_path, monkeypatch):
    (tmp_path / "one.yaml").write_text(toy_paper("one", {"a": depth(1)}, figure="one_frist"))
    monkeypatch.setattr(papers, "FOLDER", tmp_path)
    with pytest.raises(InputError, match=r"no figure 'one_frist'\. Did you mean `one_first`"):
        load_config(values={"papers": "one"})


def test_the_record_needs_no_plot_or_test_of_a_single_experiment():
    rules = {job.rule for job in with_needs(plan_of().targets["record"])}
    assert not rules & {"plot_experiment", "test_experiment", "describe_methods"}


def test_the_record_has_every_figure_and_table_of_every_paper():
    plan = make_plan(load_config(values={"papers": [p.stem for p in papers.FOLDER.glob("*.yaml")]}))
    made = {job for job in plan.jobs.values() if job.rule in ("draw_figure", "write_table")}
    record = plan.jobs["write_record", "record"]
    assert made <= set(record.needs)
    assert all(paper["question"] and paper["figure"] for paper in record.settings["papers"])


def test_the_work_has_each_epoch_of_the_cnn_once():
    work = plan_of().jobs["write_record", "record"].unkeyed["work"]["identity"]
    stretches = [part for part in work if part["rule"] == "train_cnn"]
    run = next(job for job in plan_of().jobs.values() if job.rule == "train_cnn").work[0].folder
    epochs = [
        e
        for stretch in stretches
        if run == f"cnn/{stretch['work']}"
        for e in range(*stretch["parts"])
    ]
    assert epochs == list(range(1, load_config().settings.cnn.epochs + 1))
