"""Turns the stored outputs of an experiment's trials into ratings and measures."""

from collections import defaultdict
from pathlib import Path

from identity_effects.core.trial import Scores
from identity_effects.engine.assignment import Assignment
from identity_effects.measures.common.scoring import as_recorded, score
from identity_effects.store import record
from identity_effects.store.datasets import load_datasets
from identity_effects.store.trials import CellScores, load_trials, save_scores
from identity_effects.tasks.common.facts import facts_of, merge_facts


def run(job: Assignment) -> None:
    scores: dict[str, dict[int, Scores]] = defaultdict(dict)
    facts, labels = defaultdict(list), {}
    for key, (file, index, count) in job.unkeyed["record"].items():
        cell = record.read(Path(file)).cells[index]
        scores[key] = {number: as_recorded(cell.trial(number)) for number in range(count)}
        facts[key], labels[key] = [cell.about["facts"]], dict(cell.about["probe_labels"])
    # A file of data sets at a time, since one may be large and many cells share it.
    for source, files in job.unkeyed["files"].items():
        stored = load_datasets(job.results / source)
        datasets = {n: dataset for n, dataset in stored.items() if n < job.settings["trials"]}
        about = facts_of(datasets.values())
        for key, file in files:
            trials = load_trials(job.results / file)
            scores[key] |= {n: score(trials[n], datasets[n]) for n in trials if n in datasets}
            facts[key].append(about)
            labels[key] = datasets[min(datasets)].probe_labels
    cells = {key: CellScores(scores[key], merge_facts(facts[key]), labels[key]) for key in scores}
    save_scores(job.outputs[0], cells, job.code)
