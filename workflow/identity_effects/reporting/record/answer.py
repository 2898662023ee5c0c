"""A paper's answer in plain words, as far as this run's verdicts bear it out."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.analysis.evidence import ReasonFormatter
from identity_effects.analysis.verdicts import (
    CONTRADICTED,
    FAILS_IN_MOST,
    HOLDS_IN_MOST,
    INCONCLUSIVE,
    MIXED,
    NOT_REPRODUCED,
    SUPPORTED,
)
from identity_effects.core.prose import counted, listed
from identity_effects.reporting.record.sentence import OF_A_CLAIM, Sentence
from identity_effects.store.csv_tables import read_csv

FAILURES = (CONTRADICTED, NOT_REPRODUCED, MIXED, FAILS_IN_MOST)
LEFT_OPEN = (HOLDS_IN_MOST, INCONCLUSIVE)
_SHOWN = {
    "The tests support": [SUPPORTED],
    "Most trials bear out": [HOLDS_IN_MOST],
    "The tests go against": FAILURES,
}
_MOST_QUOTED = 2


class _Placeholders(ReasonFormatter):
    def get_field(self, field_name: str, args: Any, kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        return kwargs[field_name], field_name


def answer(folder: Path, declared: Sequence[Mapping[str, Any]], claims: pd.DataFrame) -> str:
    """The sentences that hold in the record's `folder`. The later ones add to the first."""
    sentences = [Sentence(**sentence) for sentence in declared]
    facts = dict(_facts(folder, {name for s in sentences for name in s.sources}, claims))
    said = [_worded(sentence, facts) for sentence in sentences]
    if not said:
        return _shown(claims)
    if not said[0]:
        return f"This run does not settle the question. {_shown(claims)}".strip()
    return " ".join(filter(None, said)) + " This run does not settle the rest." * (not all(said))


def _worded(sentence: Sentence, facts: Mapping[str, Any]) -> str:
    holds = all(str(facts.get(name)) in allowed for name, allowed in sentence.when.items())
    return _Placeholders().format(sentence.says, **facts) if holds else ""


def _facts(folder: Path, sources: set[str], claims: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    for row in claims.to_dict("records"):
        yield row["claim"], row["verdict"].replace(NOT_REPRODUCED, CONTRADICTED)
        yield from ((f"{row['claim']}.{column}", row[column]) for column in OF_A_CLAIM)
    for name in sources:
        if (path := folder / f"tables/{name}.csv").is_file():
            table = read_csv(path, [])
            yield f"{name}.rows", len(table)
            yield from ((f"{name}.{c}", (table[c].astype(str) == "True").sum()) for c in table)


def _shown(claims: pd.DataFrame) -> str:
    parts = []
    for start, found in _SHOWN.items():
        statements = [f"“{text}”" for text in claims["statement"][claims["verdict"].isin(found)]]
        quoted, rest = statements[:_MOST_QUOTED], len(statements) - _MOST_QUOTED
        if quoted:
            more = [counted(rest, "more claim")] * (rest > 0)
            parts.append(f"{start} {listed(quoted + more)}.")
    return " ".join(parts) or "No claim is supported or contradicted." * (not claims.empty)
