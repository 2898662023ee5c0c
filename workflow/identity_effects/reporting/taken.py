"""What results say of the trials and encodings that they took from the record."""

from collections.abc import Mapping
from typing import Any

from identity_effects.core.prose import counted, listed

OTHER_CODE = (
    "The code that trains and scores here is not the record's, so an edit to it shows only in what "
    "is trained here. `identity-effects verify` tests whether it repeats the record."
)


def what_was_taken(notice: Mapping[str, Any]) -> str:
    """A sentence, or nothing. `planning.from_record` gives the notice."""
    if not notice:
        return ""
    trials, commits = notice["trials"], notice["commits"]
    parts = [f"{trials:,} of {counted(notice['of'], 'trial')}"] * bool(trials) + notice["files"]
    return (
        f"Taken from the record: {listed(parts)}, made at "
        f"commit{'s' * (len(commits) > 1)} {listed(commits)} on {listed(notice['processors'])}."
    )
