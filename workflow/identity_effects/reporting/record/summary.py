"""What the front pages say of a paper, and the list of its files."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from identity_effects.analysis.verdicts import VERDICTS
from identity_effects.core.prose import counted, listed
from identity_effects.reporting.claim_tables import TEXT_COLUMNS
from identity_effects.reporting.record.answer import answer
from identity_effects.store import storage
from identity_effects.store.csv_tables import read_csv


@dataclass(frozen=True)
class Summary:
    name: str
    title: str
    question: str
    claims: list[dict[str, Any]]
    """Each one's `statement` and `verdict`, and whether it is `ours`."""
    agreement: list[int]
    """How many published values agree with ours, and how many there are. Empty without any."""
    figure: str
    caption: str
    stages: list[dict[str, Any]]
    """Its rows of stages.csv."""
    untimed: int
    adopted_cells: int
    commit: str
    """Those that trained it."""
    files: list[str]
    answer: str

    @classmethod
    def read(cls, folder: Path, name: str) -> Self:
        return cls(**json.loads((folder / f"{name}.json").read_bytes()))

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), indent=1, ensure_ascii=False)
        storage.write_text(folder / f"{self.name}.json", text + "\n")

    @property
    def cpu_seconds(self) -> int:
        return sum(row["cpu_seconds"] for row in self.stages)

    def findings(self) -> list[str]:
        """The counts of verdicts and of agreeing values, as the items of a Markdown list."""
        items = []
        for ours, whose in ((False, "The paper's"), (True, "Our own")):
            if verdicts := [claim["verdict"] for claim in self.claims if claim["ours"] == ours]:
                counts = (f"{verdicts.count(word)} {word}" for word in VERDICTS if word in verdicts)
                items.append(f"- **{whose} {counted(len(verdicts), 'claim')}:** {listed(counts)}.")
        if self.agreement:
            agreeing, values = self.agreement
            items.append(
                f"- **Published values:** [{agreeing} of {values}]"
                f"(tables/{self.name}_agreement.md) agree with ours."
            )
        return items


def summarise(
    folder: Path, paper: Mapping[str, Any], parts: pd.DataFrame, stages: pd.DataFrame
) -> Summary:
    """`paper` is as the plan describes it. `parts` and `stages` are its rows of `costs`."""
    claims = read_claims(folder, paper)
    return Summary(
        name=paper["name"],
        title=paper["title"],
        question=paper["question"],
        claims=json.loads(claims[["statement", "verdict", "ours"]].to_json(orient="records")),
        agreement=_agreement(folder, paper),
        figure=paper["figure"],
        caption=paper["captions"].get(paper["figure"], ""),
        stages=json.loads(stages.to_json(orient="records")),
        untimed=int(parts["untimed"].sum()),
        adopted_cells=parts.query("adopted and rule == 'train_cells'")["work"].nunique(),
        commit=", ".join(sorted({*parts["commit"].dropna()})),
        files=paper["files"],
        answer=answer(folder, paper["answer"], claims),
    )


def read_claims(folder: Path, paper: Mapping[str, Any]) -> pd.DataFrame:
    tables = [
        read_csv(folder / f"tables/{stem}_claims.csv", TEXT_COLUMNS) for stem in paper["claims"]
    ]
    return pd.concat(tables) if tables else pd.DataFrame(columns=["statement", "verdict", "ours"])


def _agreement(folder: Path, paper: Mapping[str, Any]) -> list[int]:
    """A row without a verdict is a value that was not run."""
    if (file := f"tables/{paper['name']}_agreement.csv") not in paper["files"]:
        return []
    counts = read_csv(folder / file, ["agrees"])["agrees"].value_counts()
    agreeing, others = (int(counts.get(word, 0)) for word in ("True", "False"))
    return [agreeing, agreeing + others] if agreeing + others else []
