"""The page that says what a run found, made from its tables."""

import html
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from identity_effects.analysis.claims import CONTRADICTED, MIXED, NOT_REPRODUCED, VERDICTS
from identity_effects.files.csv_tables import read_csv
from identity_effects.files.results import Results
from identity_effects.files.storage import merge_versions
from identity_effects.foundation.progress import format_duration
from identity_effects.reporting.claim_tables import RULE, TEXT_COLUMNS, verdicts_for_readers
from identity_effects.reporting.markup import markdown
from identity_effects.reporting.record.data import stage_times
from identity_effects.reporting.tables import as_markdown

Study = Mapping[str, Any]


def page(
    folder: Path,
    settings: Mapping[str, Any],
    experiments: Mapping[str, Results],
    attempts: pd.DataFrame,
) -> str:
    """`settings` are those of the job. Their `captions` name the figures and tables in `folder`."""
    captions, studies = settings["captions"], settings["studies"]
    claims = [_read_claims(folder, study) for study in studies]
    shown = sorted(name for name in captions if not name.endswith(".csv"))
    parts = [
        "# What the reproduction found",
        settings["note"] and f"**{markdown(settings['note'])}.**",
        f"The rule `write_record` wrote this folder. {RULE} The *gap* is how much higher a network "
        "rates equal than unequal pairs of unseen symbols, from 0 to 1.",
        _tally([rows for groups in claims for rows in groups.items()]),
        *(
            part
            for study, groups in zip(studies, claims, strict=True)
            for part in _study(folder, study, groups, experiments)
        ),
        *_provenance(attempts, settings["seed"]),
        "## Files",
        "`ratings.csv` and `*_accuracy.csv` have the ratings and accuracies of single trials. "
        "Each table has a CSV file beside it.",
        "<details><summary>Every figure and table</summary>",
        "\n".join(f"- [{name}]({name}): {markdown(captions[name])}" for name in shown),
        "</details>",
    ]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def _read_claims(folder: Path, study: Study) -> dict[str, pd.DataFrame]:
    """The paper's own claims, and apart from them those that we added."""
    if not study["claims"]:
        return {}
    claims = pd.concat(
        read_csv(folder / f"tables/{stem}_claims.csv", TEXT_COLUMNS) for stem in study["claims"]
    )
    return {
        study["title"] + ": our own claims" * bool(ours): rows
        for ours, rows in claims.groupby("ours")
    }


def _tally(groups: Sequence[tuple[str, pd.DataFrame]]) -> str:
    counts = pd.DataFrame(
        [[(rows["verdict"] == own).sum() for own in VERDICTS] for _, rows in groups],
        columns=VERDICTS,
    )
    counts = counts.loc[:, counts.any()]
    counts.insert(0, "claims", [name for name, _ in groups])
    return as_markdown(counts) if groups else ""


def _study(
    folder: Path,
    study: Study,
    groups: Mapping[str, pd.DataFrame],
    experiments: Mapping[str, Results],
) -> Iterator[str]:
    yield f"## {markdown(study['title'])}"
    yield markdown(study["citation"])
    for section in study["sections"]:
        yield resolve_name(f"identity_effects.{section}")(folder, experiments)
    if study["title"] in groups and (failures := _failures(groups[study["title"]])):
        yield "**What does not reproduce, and the likely reason**"
        yield "\n".join(failures)
    yield study["assumed"] and f"**What the paper leaves out.** {markdown(study['assumed'])}"
    yield study["protocol"] and f"**Our protocol.** {study['protocol']}"
    for name, rows in groups.items():
        yield f"<details><summary>{html.escape(name)}: every verdict</summary>"
        yield as_markdown(verdicts_for_readers(rows.assign(reason="")))
        yield "</details>"
    links = [f"[{own}_claim_tests](tables/{own}_claim_tests.md)" for own in study["claims"]]
    yield f"The tests: {', '.join(links)}." if links else ""


def _failures(claims: pd.DataFrame) -> list[str]:
    failed = claims[claims["verdict"].isin([CONTRADICTED, NOT_REPRODUCED, MIXED])]
    return [
        f"- “{markdown(row['statement'])}” is *{row['verdict']}*, with {row['supported']} of "
        f"{row['tests']} tests for it and {row['contradicted']} against. "
        + f"Note: {markdown(row['warning'])}. " * bool(row["warning"])
        + (markdown(row["reason"]) or "We know no reason.")
        for row in failed.to_dict("records")
    ]


def _provenance(attempts: pd.DataFrame, seed: int) -> Iterator[str]:
    times = stage_times(attempts, ["rule"])
    versions = ", ".join(
        f"{name} {version}"
        for name, version in merge_versions(attempts["versions"].dropna()).items()
    )
    processors = ", ".join(attempts["processor"].unique())
    commits = attempts.groupby("rule")["commit"].agg(lambda own: ", ".join(own.unique()))
    table = times[["rule", "jobs"]].assign(
        processor_time=times["cpu_seconds"].map(format_duration), commit=times["rule"].map(commits)
    )
    yield "## How it was made"
    yield (
        f"Seed {seed}, on {processors}, with {versions}. The jobs took "
        f"{format_duration(times['cpu_seconds'].sum())} of processor time, interrupted attempts "
        "included. `stages.csv` has each experiment's share, and the elapsed times with any pause."
    )
    yield as_markdown(table)
