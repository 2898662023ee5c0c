"""What results say of the trials and encodings that they took from the record."""

from collections.abc import Iterable, Mapping
from typing import Any

from identity_effects.core.prose import counted, listed

OTHER_CODE = (
    "The code that trains and scores here is not the record's, so an edit to it shows only in what "
    "is trained here. `identity-effects verify` tests whether it repeats the record."
)


def what_was_taken(notices: Iterable[Mapping[str, Any]]) -> str:
    """A sentence, or nothing. Each notice is as `planning.from_record.notice` gives it."""
    if not (notices := list(filter(None, notices))):
        return ""
    trials, total = (sum(notice.get(name, 0) for notice in notices) for name in ("trials", "of"))
    parts = [f"{trials:,} of {counted(total, 'trial')}"] * bool(trials)
    parts += sorted({name for notice in notices for name in notice["files"]})
    commits, processors = (
        sorted({value for notice in notices for value in notice[name]})
        for name in ("commits", "processors")
    )
    return (
        f"Taken from the record: {listed(parts)}, made at "
        f"commit{'s' * (len(commits) > 1)} {listed(commits)} on {listed(processors)}."
    )
