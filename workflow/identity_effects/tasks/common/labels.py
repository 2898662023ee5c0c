"""What the labels that users write mean."""

import re

from identity_effects.files.stimuli import plain

_YES = "1 + true t yes y positive pos grammatical wellformed consistent legal correct same"
_NO = "0 -1 - false f no n negative neg ungrammatical illformed inconsistent illegal incorrect"
_TRUTH = dict.fromkeys(_YES.split(), 1) | dict.fromkeys([*_NO.split(), "different"], 0)
_NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?(e[+-]?\d+)?")
_MISSING = re.compile(r"nan|#?n/?a|#\S+[!?]")  # as pandas, R and spreadsheets write it


def canonical(label: str) -> str:
    """One spelling for "Well-formed" and "well formed", and for 1 and a spreadsheet's 1.00."""
    text = " ".join(label.replace("−", "-").casefold().split())
    if _NUMBER.fullmatch(text):
        return f"{float(text.replace(',', '.')):.15g}"
    if _MISSING.fullmatch(text):
        return ""
    return plain(text) if plain(text) in ("wellformed", "illformed") else text


def truth_of(label: str) -> int | None:
    """1 for a way to say well formed, 0 for ill formed, and None for anything else."""
    return _TRUTH.get(canonical(label))
