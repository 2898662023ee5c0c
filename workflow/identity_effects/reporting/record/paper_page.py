"""A paper's page of the record, made from its tables."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from identity_effects.core.progress import format_duration
from identity_effects.core.prose import counted, listed
from identity_effects.reporting.claim_tables import BRACKETS, RULE, verdicts_for_readers
from identity_effects.reporting.findings import would_settle
from identity_effects.reporting.markup import markdown
from identity_effects.reporting.record.answer import FAILURES, LEFT_OPEN
from identity_effects.reporting.record.front_page import (
    bold_note,
    figure,
    opening,
    paragraphs,
    untimed_warning,
)
from identity_effects.reporting.record.summary import Summary, read_claims
from identity_effects.reporting.tables import as_markdown
from identity_effects.store.results import Results
from identity_effects.store.storage import merge_versions

Paper = Mapping[str, Any]
"""As `planning.record` describes it."""
_SHARED_WORK = {
    "train_cnn": "the CNN",
    "encode_images": "the CNN's encodings",
    "prepare_encoding": "other encodings",
    "check_theorems": "the theory's checks",
}


def paper_page(
    folder: Path,
    paper: Paper,
    summary: Summary,
    experiments: Mapping[str, Results],
    parts: pd.DataFrame,
    note: str = "",
) -> str:
    """`parts` are the paper's rows of `costs.parts`."""
    sections = [
        resolve_name(f"identity_effects.{function}")(folder, experiments)
        for function in paper["sections"]
    ]
    return paragraphs(
        [
            f"# {markdown(paper['title'])}",
            bold_note(note),
            *opening(summary),
            paper["table"] and (folder / paper["table"]).read_text("utf-8"),
            f"Source: {markdown(paper['citation'])}",
            *_verdicts(read_claims(folder, paper), paper, summary),
            *(["## Further findings", *sections] if any(sections) else []),
            *_products(paper),
            *_design(paper),
            *_making(paper, summary, parts),
        ]
    )


def with_links(page: str, studies: Collection[str]) -> str:
    """Turns "the study `name`" into a link, for those studies whose pages stand beside this one."""
    return re.sub(
        r"(?<!\[)[Tt]he\sstudy\s`(\w+)`",
        lambda found: f"[{found[0]}]({found[1]}.md)" if found[1] in studies else found[0],
        page,
    )


def _verdicts(claims: pd.DataFrame, paper: Paper, summary: Summary) -> Iterator[str]:
    if findings := summary.findings():
        yield "## The verdicts"
        yield "\n".join(findings)
        yield "See [the words used here](README.md)."
    if claims.empty:
        return
    claims = claims.sort_values("ours", kind="stable")
    further = _further(claims, paper)
    if len(failed := claims[claims["verdict"].isin(FAILURES)]):
        yield "### What failed, and the likely reason"
        yield "\n".join(_failure(row) + further[row["claim"]] for row in failed.to_dict("records"))
    if len(unsettled := claims[claims["verdict"].isin(LEFT_OPEN)]):
        yield "### What stays open"
        yield BRACKETS
        yield "\n".join(_open(row) + further[row["claim"]] for row in unsettled.to_dict("records"))
    links = (f"[{markdown(stem)}](tables/{stem}_claim_tests.md)" for stem in paper["claims"])
    yield "### Every claim"
    yield f"{RULE} An effect is the range of the tests' means. The tests: {', '.join(links)}."
    for ours, rows in claims.groupby("ours"):
        yield "#### Our own claims" if ours else ""
        yield as_markdown(verdicts_for_readers(rows.assign(reason="", conditions="")))


def _failure(row: Mapping[Any, Any]) -> str:
    return (
        f"- {'Our claim ' * row['ours']}“{markdown(row['statement'])}”: *{row['verdict']}*, with "
        f"{row['supported']} of {row['tests']} tests for it and {row['contradicted']} against. "
        + f"Conditions: {markdown(row['conditions'])}. " * bool(row["conditions"])
        + f"Note: {markdown(row['warning'])}. " * bool(row["warning"])
        + (markdown(row["reason"]) or "We know no reason.")
    )


def _open(row: Mapping[Any, Any]) -> str:
    needs = f" needs {row['measure']} {row['claimed']}" if row["tests"] else ""
    notes = [row["conditions"], row["warning"], would_settle(row["trials_needed"], row["unit"])]
    text = f"“{row['statement']}”{needs}: {'; '.join(filter(None, notes)) or 'it has no test'}."
    return f"- {'Our claim ' * row['ours']}{markdown(text)}"


def _further(claims: pd.DataFrame, paper: Paper) -> dict[str, str]:
    """By claim: the sentences on what takes it further. A quick run may lack a later claim."""
    said = {name: f" The study `{name}` takes it further." for name in paper["further_studies"]}
    for row in claims.to_dict("records"):
        statement, verdict = markdown(row["statement"]), row["verdict"]
        said[row["claim"]] = f" Our claim “{statement}” takes it further (*{verdict}*)."
    return {
        claim: "".join(said.get(later, "") for later, of in paper["further"].items() if claim in of)
        for claim in claims["claim"]
    }


def _products(paper: Paper) -> Iterator[str]:
    if figures := [f for f in paper["captions"] if f.endswith(".png") and f != paper["figure"]]:
        yield "## More figures"
    for name in figures:
        yield from figure(name, paper["captions"][name])
    captions = {Path(file): markdown(text) for file, text in paper["captions"].items()}
    tables = (
        f"- [{markdown(file.stem)}]({file.as_posix()}) "
        f"([CSV]({file.with_suffix('.csv').as_posix()})): {captions[file]}"
        for file in captions
        if file.suffix == ".md"
    )
    data = {
        paper["ratings_file"]: "Each trial's rating of each probe.",
        paper["accuracy_file"]: "Each trial's accuracies.",
        f"{paper['name']}_costs.csv": "What each cell cost, and the commit that trained it.",
    }
    yield "## Tables and data"
    yield "\n".join(
        [*tables, *(f"- [{markdown(file)}]({file}): {data[file]}" for file in data if file)]
    )


def _design(paper: Paper) -> Iterator[str]:
    if paper["assumed"] or paper["protocol"]:
        yield "## Design, departures and assumptions"
    yield paper["assumed"] and f"**What the paper leaves out.** {markdown(paper['assumed'])}"
    yield paper["protocol"]


def _making(paper: Paper, summary: Summary, parts: pd.DataFrame) -> Iterator[str]:
    seconds = {(row["rule"], row["experiment"]): row["cpu_seconds"] for row in summary.stages}
    rows = [
        [
            experiment or _SHARED_WORK[rule],
            f"{seconds.get((rule, experiment), 0):,}",
            *(", ".join(sorted({*some[name].dropna()})) for name in ("commit", "processor")),
        ]
        for (rule, experiment), some in parts.groupby(["rule", "experiment"], sort=False)
    ]
    rows.append(["total", f"{summary.cpu_seconds:,}", "", ""])
    shared = parts[parts["counted_for"] != summary.name].groupby("counted_for")["cpu_seconds"].sum()
    others = [f"{format_duration(time)} for [{name}]({name}.md)" for name, time in shared.items()]
    yield "## How it was made"
    yield as_markdown(
        pd.DataFrame(rows, columns=["training", "processor seconds", "commit", "processor"])
    )
    yield f"That is {format_duration(summary.cpu_seconds)} on one core." + (
        f" It also uses work that is counted elsewhere: {listed(others)}." if others else ""
    )
    yield untimed_warning(summary.untimed)
    cells = parts.query("rule == 'train_cells'")
    epochs = len(parts.query("rule == 'train_cnn' and adopted"))
    adopted = [counted(summary.adopted_cells, "cell")] * bool(summary.adopted_cells)
    adopted += [f"{counted(epochs, 'epoch')} of the CNN"] * bool(epochs)
    taken = [counted(int(cells["taken"].sum()), "trial")] * bool(cells["taken"].any())
    rules = parts.query("taken and rule not in ('train_cells', 'prepare_encoding')")["rule"]
    taken += [_SHARED_WORK[rule] for rule in rules.unique()]
    versions = merge_versions(parts["versions"].dropna())
    facts = {
        "Trials": [f"{len(cells):,}, in {counted(cells['work'].nunique(), 'cell')}"],
        "Taken from the shipped record": taken,
        "Kept from earlier code after a sample had repeated": adopted,
        "Seed": paper["seeds"],
        "Libraries": [f"{name} {version}" for name, version in versions.items()],
    }
    yield "\n".join(f"- {name}: {listed(values)}" for name, values in facts.items() if values)
