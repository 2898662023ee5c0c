"""The page that says what a run found, made from its tables."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from identity_effects.analysis.claims import VERDICTS, verdicts_for_readers
from identity_effects.files.csv_tables import read_csv
from identity_effects.files.results import Results
from identity_effects.files.storage import merge_versions
from identity_effects.foundation.progress import format_duration
from identity_effects.papers.published_ratings import BAR
from identity_effects.reporting import markup
from identity_effects.reporting.record import reasons, studies
from identity_effects.reporting.record.data import stage_times
from identity_effects.reporting.tables import as_markdown

_IDENTITY, _THEORY = "Identity effects (Brugiapaglia, Liu and Tupper)", "Their theorems"
_DR, _ADDED = "DR units (Kopparti and Weyde)", "DR units on the first paper's tasks (ours)"
_GROUPS = {"identity": _IDENTITY, "theory": _THEORY, "dr": _DR, "dr_digit": _ADDED}
_ADDED_CLAIMS = ("dr_generalises", "dr_widens_gap")
_MOST_BARS = 12
_AGREEMENT_FIGURE = "figures/agreement_with_published_ratings.png"
_PROTOCOL = """\
## Where our protocol departs from the printed one

- By default we run what the first paper's authors ran, not what they printed: a CNN rate of 1.0
  (printed: 0.001), a rate of 0.001 for the feedforward network on digits (0.01), piecewise linear
  LSTM gates (sigmoid), forget-gate biases of 1 (Gaussian), and Adam's β₂ = 0.999 (1).
- Where their code departs from its own intent, as in some digit probes, we follow the text.
- The second paper gives no width, optimizer, rate or batch size. We take them from its authors'
  related work, and repeat no pair.

The manual's `protocol.md` and `dr-units.md` list every decision."""


def page(
    folder: Path,
    captions: Mapping[str, str],
    experiments: Sequence[Results],
    attempts: pd.DataFrame,
    seed: int,
    note: str,
) -> str:
    """`captions` names the figures and tables in `folder`."""
    claims = _read_claims(folder, captions)
    shown = sorted(name for name in captions if not name.endswith(".csv"))
    parts = [
        "# What the reproduction found",
        note and f"**{markup.markdown(note)}.**",
        "The rule `write_record` wrote this folder. A claim is *supported* if all its tests are, "
        "*contradicted* if any is, and otherwise *inconclusive*. The *gap* is how much higher a "
        "network rates equal than unequal pairs of unseen symbols, from 0 to 1.",
        _tally(claims),
        *_agreement(folder),
        *_failures(claims),
        *_added_studies(folder, captions, experiments),
        _PROTOCOL,
        *_every_claim(claims),
        *_provenance(attempts, seed),
        "## Files",
        "`ratings.csv` has every rating of the first paper's experiments, and `dr_accuracy.csv` "
        "every accuracy of the second's. Each table has a CSV file beside it.",
        "<details><summary>Every figure and table</summary>",
        "\n".join(f"- [{name}]({name}): {markup.markdown(captions[name])}" for name in shown),
        "</details>",
    ]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def _read_claims(folder: Path, captions: Mapping[str, str]) -> pd.DataFrame:
    tables = [
        read_csv(folder / file, ["statement", "warning"]).assign(group=group, stem=stem)
        for stem, group in _GROUPS.items()
        if (file := f"tables/{stem}_claims.csv") in captions
    ]
    claims = pd.concat(tables, ignore_index=True)
    claims.loc[claims["claim"].str.startswith(_ADDED_CLAIMS), "group"] = _ADDED
    return claims


def _tally(claims: pd.DataFrame) -> str:
    rows = [
        {"claims": group} | {own: (rows["verdict"] == own).sum() for own in VERDICTS}
        for group, rows in claims.groupby("group", sort=False)
    ]
    return as_markdown(pd.DataFrame(rows))


def _agreement(folder: Path) -> Iterator[str]:
    bars = read_csv(folder / "tables/identity_agreement.csv", ["probe"])
    apart = bars[~bars["agrees"].astype(bool)]
    yield f"## {len(bars) - len(apart)} of {len(bars)} published bars agree with ours"
    yield f"![Our mean ratings against the published ones]({_AGREEMENT_FIGURE})"
    if len(apart):
        excess = (apart["mean"] - apart["published_mean"]).abs() - apart["tolerance"]
        worst = apart.loc[excess.nlargest(_MOST_BARS).index].sort_index()
        yield "These do not:" if len(worst) == len(apart) else "These are the furthest off:"
        yield as_markdown(worst[[*BAR, "mean", "published_mean", "tolerance"]])
        cells = set(zip(apart["experiment"], apart["encoding"], strict=True))
        yield from (text for cell, text in reasons.BAR_REASONS.items() if cell in cells)


def _failures(claims: pd.DataFrame) -> Iterator[str]:
    failed = claims[(claims["verdict"] == "contradicted") & (claims["group"] != _ADDED)]
    if failed.empty:
        return
    found, unexplained = reasons.explain(failed["claim"])
    statements = failed.loc[failed["claim"].isin(unexplained), "statement"]
    yield "## What does not reproduce, and the likely reason"
    yield "\n".join(
        [f"- **{own.finding}** {own.cause}" for own in found]
        + [f"- Contradicted, for no known reason: {markup.markdown(own)}." for own in statements]
    )


def _added_studies(
    folder: Path, captions: Mapping[str, str], experiments: Sequence[Results]
) -> Iterator[str]:
    yield "## What the added studies found"
    for file, summarise in (
        ("tables/theory_checks.csv", studies.theorem_checks),
        ("tables/dr_map.csv", studies.equality_map),
    ):
        if file in captions:
            yield summarise(folder / file)
    if fused := [own for own in experiments if own.name in ("dr_alphabet", "dr_jamais_vu")]:
        yield studies.barrier(fused)


def _every_claim(claims: pd.DataFrame) -> Iterator[str]:
    yield "## Every claim"
    yield "An effect is the range of the tests' mean differences."
    for group, rows in claims.groupby("group", sort=False):
        links = [f"[{own}](tables/{own}.md)" for own in rows["stem"].unique() + "_claim_tests"]
        yield f"### {group}"
        yield as_markdown(verdicts_for_readers(rows))
        yield f"The tests: {', '.join(links)}."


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
