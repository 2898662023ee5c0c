"""The significance statements and the headline claims of Kopparti and Weyde, as paired tests."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.analysis.claims import (
    Claim,
    Expectation,
    evidence_table,
    verdict_table,
    verdicts_for_readers,
)
from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.families import Comparison
from identity_effects.files.results import Results
from identity_effects.papers import dr_barrier, dr_published
from identity_effects.papers.dr_comparisons import ROUNDING, Experiment
from identity_effects.papers.dr_results import COMBINATION, LEARNERS
from identity_effects.reporting.tables import Table

STRICT_LEVEL = 0.01
"""Where the paper says p < .01."""
OTHER_TASKS_DIMENSION = 3
"""Table 7 names none. We keep that of the four tables before it."""
_STRICT = ("low_dimension_helps", "depth_helps")
_DR = ("early", "mid")
_UNCHANGED = {"values": "binary", "depth": 1, "activation": "relu"}


def verdicts(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    rows = [
        verdict_table([claim], level).data.assign(level=level)
        for claim, level in _with_levels(inputs, Criteria(**criteria))
    ]
    data = pd.concat(rows, ignore_index=True)
    caption = (
        "A claim is supported if all its tests are, and contradicted if any is. Effects are the "
        "range of the tests' mean differences, with accuracy from 0 to 1. Each claim is one family "
        f"at the level {criteria['alpha']}, or {STRICT_LEVEL} where it says so."
    )
    return Table(data, caption, verdicts_for_readers(data))


def evidence(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    judged = _with_levels(inputs, Criteria(**criteria))
    tables = [(evidence_table([claim], level), level) for claim, level in judged]
    data = pd.concat([own.data.assign(level=level) for own, level in tables], ignore_index=True)
    caption = (
        "Wilcoxon signed-rank tests paired on the trial, with p Holm-corrected within each claim. "
        "Differences are Hodges-Lehmann estimates, with intervals at the level of their claim."
    )
    return Table(data, caption, pd.concat([own.shown for own, _ in tables], ignore_index=True))


def _with_levels(inputs: Mapping[str, Path], criteria: Criteria) -> list[tuple[Claim, float]]:
    groups = (_headlines, _on_the_data, _on_the_network, _on_other_tasks)
    claims = [claim for group in groups for claim in group(inputs, criteria.accuracy_margin)]
    if "dr_alphabet" in inputs:
        claims += dr_barrier.claims(Results(inputs["dr_alphabet"]), criteria)
    return [
        (claim, STRICT_LEVEL if claim.name.startswith(_STRICT) else criteria.alpha)
        for claim in claims
    ]


def _claim(
    name: str,
    fusion: str,
    source: str,
    statement: str,
    comparisons: list[Comparison],
    expects: Expectation = "positive",
    measure: str = "accuracy gained",
) -> Claim:
    level = f" (p < {STRICT_LEVEL})" if name in _STRICT else ""
    statement = f"{source}, {LEARNERS[fusion]}: {statement}{level}"
    return Claim(f"{name}_{LEARNERS[fusion].split()[0]}", statement, expects, measure, comparisons)


def _ceiling(name: str, fusion: str, source: str, cells: Experiment, by: str, top: float) -> Claim:
    limit = top + ROUNDING  # all below it rounds to `top` or less
    tests = cells.shortfalls(by, limit, fusion=fusion)
    statement = f"test accuracy never exceeds {top:.0%}"
    return _claim(name, fusion, source, statement, tests, measure=f"below {limit:.1%}")


def _headlines(inputs: Mapping[str, Path], margin: float) -> Iterator[Claim]:
    dimension, top = Experiment.at(inputs.get("dr_dimension")), dr_published.PLAIN_CEILING
    for name, fusion, value, statement in (
        ("at_chance", "none", 0.5, "test accuracy stays near chance"),
        ("near_perfect", "mid", 1.0, "test accuracy is near 100%"),
    ):
        tests = dimension.excesses("dimension", value, margin, fusion=fusion)
        yield _claim(name, fusion, "Table 1", statement, tests, "equivalent", f"above {value:.0%}")
    yield _ceiling("ceiling", "none", "Table 1", dimension, "dimension", top)
    tests = dimension.shortfalls("dimension", 1.0, fusion="early")
    statement = "test accuracy never reaches 100%"
    yield _claim("imperfect", "early", "Table 1", statement, tests, measure="below 100%")
    tests = dimension.gains("dimension", "early", "none")
    yield _claim("beats_plain", "early", "Table 1", "better than the plain network", tests)
    for fusion in LEARNERS:
        tests = dimension.excesses("dimension", 1.0, split="train", fusion=fusion)
        statement = "training accuracy is 100%"
        yield _claim("fits", fusion, "Table 1", statement, tests, "equivalent", "above 100%")

    size, least = (
        Experiment.at(inputs.get("dr_training_size")),
        dr_published.MID_FUSION_PERFECT_FROM,
    )
    enough = [share for share in size.levels("train_share") if share >= least]
    tests = size.excesses("train_share", 1.0, fusion="mid", train_share=enough)
    statement = f"test accuracy is 100% from {least:.0%} of the data on"
    yield _claim("needs_little", "mid", "Figure 1", statement, tests, "equivalent", "above 100%")
    split = Experiment.at(inputs.get("dr_split"))
    for fusion, ceiling in dr_published.SPLIT_CEILINGS.items():
        yield _ceiling("split_ceiling", fusion, "Figure 2", split, "test_share", ceiling)
    depth = Experiment.at(inputs.get("dr_depth"))
    yield _ceiling("depth_ceiling", "none", "Table 3", depth, "depth", top)
    combined = Experiment.at(inputs.get("dr_other_factors")).only(**COMBINATION)
    source = "Five sigmoid layers on −1/1"
    yield _ceiling("combination_ceiling", "none", source, combined, "depth", top)


def _on_the_data(inputs: Mapping[str, Path], margin: float) -> Iterator[Claim]:
    for fusion in LEARNERS:
        cells = Experiment.at(inputs.get("dr_dimension")).only(fusion=fusion)
        tests = cells.contrast("dimension", [2, 3], [90, 100], _margin(fusion, margin))
        yield _helps_only_dr("low_dimension", fusion, "Table 1", "a low dimension", tests)
    for fusion in LEARNERS:
        cells = Experiment.at(inputs.get("dr_coverage")).only(fusion=fusion)
        tests = [
            test
            for coverage in ("one", "both")
            for test in cells.contrast("coverage", [coverage], ["none"], _margin(fusion, margin))
        ]
        yield _helps_only_dr("coverage", fusion, "Table 2", "coverage", tests)


def _on_the_network(inputs: Mapping[str, Path], margin: float) -> Iterator[Claim]:
    depth, width, factors = (
        Experiment.at(inputs.get(name)) for name in ("dr_depth", "dr_width", "dr_other_factors")
    )
    for fusion in LEARNERS:
        tests = depth.only(fusion=fusion).contrast("depth", [4, 5], [1, 2])
        yield _claim("depth_helps", fusion, "Table 3", "depth helps", tests)
    for fusion in LEARNERS:
        cells = width.only(fusion=fusion)
        tests = cells.contrast("units", [10, 20], [80, 100], _margin(fusion, margin))
        yield _helps_only_dr("narrow_layer", fusion, "Table 4", "a narrow layer", tests)
    for name, source, statement, setting, changes in (
        ("activation_helps", "Table 5", "sigmoid and tanh help", "activation", ["sigmoid", "tanh"]),
        ("signs_help", "Table 6", "inputs of −1/1 help", "values", ["signed"]),
    ):
        others = {own: level for own, level in _UNCHANGED.items() if own != setting}
        for fusion in LEARNERS:
            cells = factors.only(fusion=fusion, **others)
            contrasts = (cells.contrast(setting, [own], [_UNCHANGED[setting]]) for own in changes)
            yield _claim(name, fusion, source, statement, [t for own in contrasts for t in own])


def _on_other_tasks(inputs: Mapping[str, Path], margin: float) -> Iterator[Claim]:
    cells = Experiment.at(inputs.get("dr_other_tasks")).only(dimension=OTHER_TASKS_DIMENSION)
    for better, worse, whom in (
        ("early", "none", "the plain network"),
        ("mid", "early", "early fusion"),
    ):
        statement = f"better than {whom} on each task"
        tests = cells.gains("relation", better, worse)
        yield _claim("other_tasks_gain", better, "Table 7", statement, tests)


def _margin(fusion: str, margin: float) -> float:
    return ROUNDING if fusion in _DR else margin


def _helps_only_dr(
    name: str, fusion: str, source: str, change: str, tests: list[Comparison]
) -> Claim:
    if fusion in _DR:
        return _claim(f"{name}_helps", fusion, source, f"{change} helps", tests)
    statement = f"{change} makes no difference"
    return _claim(f"{name}_no_effect", fusion, source, statement, tests, "equivalent")
