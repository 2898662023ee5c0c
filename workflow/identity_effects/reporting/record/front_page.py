"""The files that cover all papers: the front page, and the costs by stage."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from identity_effects.core.progress import format_duration
from identity_effects.reporting.markup import markdown
from identity_effects.reporting.record.answer import FAILURES, LEFT_OPEN
from identity_effects.reporting.record.summary import Summary
from identity_effects.reporting.tables import as_markdown
from identity_effects.store import storage
from identity_effects.store.csv_tables import write_csv

_MOST_LISTED = 4
_STAGES = ["rule", "experiment", "seconds", "cpu_seconds", "paper"]
TITLE = "What the reproduction found"
SUBJECT = (
    "When can a neural network learn that two things are the same, for things that it has never "
    "seen? Each study below asks a part of that."
)
TERMS = """\
- A *trial* trains one network on newly drawn data. A *cell* is one combination of settings.
- A *code* is the vector that stands for a symbol. *One-hot* codes have a single 1, *Haar* codes \
are random and at right angles to each other, and *distributed* codes have several 1s, and overlap.
- A *probe* is an input that the trained network *rates*, from 0 (breaks the rule) to 1 (follows \
it). The *gap* is how much higher it rates equal than unequal pairs of unseen symbols: 1 if it has \
learned the rule, and 0 if it cannot tell them apart.
- *DR units* and *ERBP* give a network the difference of two items, or pull its weights towards \
it. The *ESBN*, *CoRelNet* and the *Abstractor* are built to work with similarities between items. \
The *AUC* is the chance that a right example is rated above a wrong one.
- A claim is *supported* if all its tests are. It is *contradicted* if a test goes against it, or \
*not reproduced* where we had to assume settings, and *mixed* if another test supports it. It is \
*at most small* if any effect lies within a small margin, and *inconclusive* if the trials cannot \
tell. Where they are too few to speak for the mean, it may still *hold* or *fail in most trials*.
- A published value *agrees* if ours is within sampling error of it, plus a small allowance.
"""


def write_front(folder: Path, papers: Sequence[Summary], note: str = "") -> None:
    stages = [row for paper in papers for row in paper.stages]
    write_csv(folder / "stages.csv", pd.DataFrame(stages, columns=_STAGES))
    parts = [
        f"# {TITLE}",
        bold_note(note),
        f"{SUBJECT} Its heading leads to a page with all its claims, figures and tables.",
        *_folded("The words used here", TERMS),
        *(part for paper in papers for part in _section(paper)),
        *_making(papers),
    ]
    storage.write_text(folder / "README.md", paragraphs(parts))


def paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def bold_note(note: str) -> str:
    return note and f"**{markdown(note)}.**"


def opening(paper: Summary) -> Iterator[str]:
    """Its question, the answer and the figure."""
    yield paper.question and f"**{markdown(paper.question)}**"
    yield markdown(paper.answer)
    if paper.figure:
        yield from figure(paper.figure, paper.caption)


def figure(file: str, caption: str) -> Iterator[str]:
    yield f"![{markdown(Path(file).stem.replace('_', ' '))}]({file})"
    yield caption and f"*{markdown(caption)}*"


def untimed_warning(count: int) -> str:
    text = f"**These costs are too low:** {count:,} of the trials, epochs and jobs have no timing."
    return text if count else ""


def _section(paper: Summary) -> Iterator[str]:
    yield f"## [{markdown(paper.title)}]({paper.name}.md)"
    yield from opening(paper)
    cost = f"- **Cost:** {format_duration(paper.cpu_seconds)} of processor time."
    failed = _claims(paper, "What failed", FAILURES, "#what-failed-and-the-likely-reason")
    left_open = _claims(paper, "What stays open", LEFT_OPEN)
    verdicts = "\n".join([*paper.findings(), *failed, *left_open, cost])
    yield from _folded("The verdicts", verdicts)


def _folded(heading: str, text: str) -> list[str]:
    return [f"<details><summary>{heading}</summary>", text, "</details>"]


def _claims(
    paper: Summary, heading: str, verdicts: Sequence[str], anchor: str = ""
) -> Iterator[str]:
    """Those with these verdicts, in that order, and the paper's before ours."""
    claims = [claim for claim in paper.claims if claim["verdict"] in verdicts]
    claims.sort(key=lambda claim: (claim["ours"], verdicts.index(claim["verdict"])))
    if claims:
        yield f"- **{heading}:**"
    for claim in claims[:_MOST_LISTED]:
        whose = "our claim, " * claim["ours"]
        yield f"  - “{markdown(claim['statement'])}” ({whose}{claim['verdict'].split(' under')[0]})"
    if others := claims[_MOST_LISTED:]:
        yield f"  - and [{len(others)} more]({paper.name}.md{anchor})"


def _making(papers: Sequence[Summary]) -> Iterator[str]:
    total = sum(paper.cpu_seconds for paper in papers)
    rows = [[paper.title, f"{paper.cpu_seconds:,}", paper.commit] for paper in papers]
    columns = ["study", "processor seconds", "commit"]
    yield "## How it was made"
    yield as_markdown(pd.DataFrame([*rows, ["total", f"{total:,}", ""]], columns=columns))
    yield (
        f"That is {format_duration(total)} on one core. Work that studies share counts for the "
        "first of them. [stages.csv](stages.csv) has each experiment's share."
    )
    yield untimed_warning(sum(paper.untimed for paper in papers))
