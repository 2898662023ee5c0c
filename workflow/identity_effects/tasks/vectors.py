"""Relations between two vectors, after Kopparti and Weyde's study of DR units.

Both classes have the same number of pairs in every set. Unless `test_on` is `any-pairs`, no pair
occurs twice, and training holds no test pair nor, for a symmetric relation, its mirror image (but
see `bit_pairs.draw_split`).
"""

import math
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from identity_effects.core.dataset import Dataset, Examples, join
from identity_effects.core.encoding import Encoding
from identity_effects.core.prose import Swept, listed
from identity_effects.core.randomness import stream
from identity_effects.core.task import Task
from identity_effects.tasks.common import bit_pairs, relations
from identity_effects.tasks.common.relations import MATCHING, PairClass

AUTO_PAIRS = 10_000
MAX_PAIRS = 100_000
MAX_PAIRS_TIMES_DIMENSION = 10_000_000
_SMALLEST_RING = 8
_RELATIONS = {
    "equality": "they are equal",
    "comparison": "the first is at least the second as a binary number",
    "digit-sum": "their digits sum to 3 or more",
    "reversal": "the second is the first backwards",
    "parity": "their digits have an odd sum",
}

_TESTED_ON = {
    "new-pairs": "pairs that they had never seen",
    "any-pairs": "pairs drawn with replacement, which they might have seen",
    "new-vectors": "pairs of vectors that they had never seen",
    "new-bit": "vectors that ended in a digit that they had never seen there",
}


class Settings(Task):
    default_encoding: ClassVar[None] = None
    default_trials: ClassVar[int] = 10
    kind: Literal["vectors"] = "vectors"
    """Pairs of vectors, labelled by a relation."""
    dimension: int = Field(10, ge=2, le=1000)
    """Digits per vector."""
    relation: Literal["equality", "comparison", "digit-sum", "reversal", "parity"] = "equality"
    """What makes a pair positive: v1 = v2; v1 ≥ v2 as binary numbers, first digit highest; a digit
    sum of 3 or more; v2 is v1 backwards; an odd digit sum. Sums run over both vectors."""
    values: Literal["binary", "signed", "continuous"] = "binary"
    """Digits are written as 0 and 1, as −1 and 1, or as uniform numbers below and from 0.5 in
    [0, 1). Continuous pairs never run out, and match exactly wherever the relation says so."""
    pairs: Annotated[int, Field(ge=4, le=MAX_PAIRS)] | Literal["auto"] = "auto"
    """Training and test pairs together, half of them positive. `auto` is 10,000, or as many as
    exist without repeats: 2·2^dimension for equality."""
    test_share: float = Field(0.25, gt=0, lt=1)
    """The share of the pairs that is held out."""
    train_share: float | None = Field(None, gt=0, lt=1)
    """The share that is trained on; all the rest if left out. It leaves the test set as it is, and
    a smaller training set is part of a larger one."""
    validation_share: float | None = Field(None, gt=0, lt=1)
    """The share on which `select` chooses. It is taken from training, not from the test set."""
    negatives: Literal["random", "near-miss"] = "random"
    """Any pairs outside the relation or, for equality and reversal, only near misses."""
    distance: int = Field(1, ge=1)
    """The number of digits in which a near miss differs from a match."""
    coverage: Literal["none", "one", "both"] = "none"
    """For equality: every vector of the test set, from equal and unequal pairs alike, also stands
    in an unequal training pair, in the first position (one) or in each position (both). These
    pairs replace random ones, so `both` pairs the test vectors with each other to fit them in."""
    test_on: Literal["new-pairs", "any-pairs", "new-vectors", "new-bit"] = "new-pairs"
    """`any-pairs` draws every pair with replacement, so that test pairs may be trained on. For
    equality, `new-vectors` makes each set's unequal pairs of the vectors in its equal ones, and
    with `new-bit` the last digit is 0 in training and validation, and 1 in the test."""

    @model_validator(mode="after")
    def _refuse_the_impossible(self) -> Self:
        _check_test_on(self)
        _check_negatives(self)
        _check_pairs(self)
        _check_shares(self)
        if self.coverage != "none":
            _check_coverage(self)
        return self

    def how_to_add_validation(self) -> str | None:
        return None if self.validation_share else "Give the task a `validation_share`."

    def without_written_defaults(self, encoding: None) -> tuple[Self, None]:
        plain = self
        for name, default in (("pairs", "auto"), ("train_share", None)):
            shorter = plain.model_copy(update={name: default})
            plain = shorter if _counts(shorter) == _counts(self) else plain
        return plain, encoding

    @staticmethod
    def describe(settings: Swept) -> str:
        relation = listed((_RELATIONS[name] for name in settings["relation"]), "or")
        tested = listed((_TESTED_ON[name] for name in settings["test_on"]), "or")
        return (
            f"Networks were given two vectors of {settings['dimension']} {settings['values']} "
            f"values, learned to tell whether {relation}, and were tested on {tested}"
        )

    def size(self) -> tuple[int, int]:
        return 2 * _counts(self).train, 2

    def follows_a_protocol(self) -> bool:
        return True

    def explain_probes(self) -> str:
        return "The positive test pairs stand in the relation, and the negative ones do not."

    def novel_probes(self) -> tuple[list[str], list[str]]:
        return ["positive"], ["negative"]

    def make_dataset(self, encode: None, seed: int, trial: int) -> Dataset:
        """Every pair has two rows of the codebook, so shapes depend on the settings alone."""
        rng = stream(seed, "vectors", trial)
        parts = _draw(self, rng)
        examples, start = {}, 0
        for name, part in parts.items():
            rows = np.arange(start, start + 2 * len(part)).reshape(-1, 2)
            examples[name] = Examples(rows, np.full(len(part), int(name.endswith("positive"))))
            start += rows.size
        codebook = np.concatenate(list(parts.values()), dtype=float).reshape(-1, self.dimension)
        if self.values == "signed":
            codebook = 2 * codebook - 1

        negatives = {"test": examples["negative"]}
        if self.negatives == "near-miss":
            negatives |= {"near_miss": examples["negative"], "random": examples["contrast"]}
        elif self.relation in MATCHING:
            negatives |= {"near_miss": examples["contrast"]}
        validation = [part for name, part in examples.items() if name.startswith("validation")]
        return Dataset(
            codebook=codebook,
            symbols=np.array([], dtype=str),
            train=join([examples["train_positive"], examples["train_negative"]]),
            tests={name: join([examples["positive"], part]) for name, part in negatives.items()},
            probes={name: examples[name] for name in ("positive", "negative")},
            loss_probes=("positive", "negative"),
            validation=join(validation) if validation else None,
        )

    def planned_dimension(self, encoding: Encoding | None) -> int:
        return self.dimension


class _Counts(NamedTuple):
    """Pairs per class."""

    total: int
    test: int
    train: int
    validation: int


def _sources(settings: Settings) -> dict[str, PairClass]:
    """The task's two classes, and as "contrast" the kind of negatives that it does not train on."""
    positive, negative = relations.classes(settings.relation, _free_digits(settings))
    if settings.relation not in MATCHING:
        return {"positive": positive, "negative": negative}
    near = relations.near_misses(settings.relation, _free_digits(settings), settings.distance)
    if settings.negatives == "near-miss":
        return {"positive": positive, "negative": near, "contrast": negative}
    return {"positive": positive, "negative": negative, "contrast": near}


def _free_digits(settings: Settings) -> int:
    return settings.dimension - (settings.test_on == "new-bit")


def _draw(settings: Settings, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """The parts of the data set, each as (pairs, 2, dimension)."""
    if settings.values == "continuous" or settings.test_on == "any-pairs":
        return _draw_with_replacement(settings, rng)
    if settings.test_on == "new-vectors":
        return _draw_by_vector(settings, rng)
    parts = _draw_distinct(settings, rng)
    if settings.test_on == "new-bit":
        for name, part in parts.items():
            is_tested = not name.startswith(("train", "validation"))
            parts[name] = np.insert(part, part.shape[2], is_tested, axis=2)
    return parts


def _draw_by_vector(settings: Settings, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Each vector is paired with itself and the next of its set, so none gives a label away."""
    total, test, train, validation = _counts(settings)
    sources = _sources(settings)
    pairs = bit_pairs.draw_distinct(rng, sources["positive"], total)
    vectors = bit_pairs.unpack(pairs, settings.dimension)[:, 0]
    sets = np.split(vectors, [test, test + validation])
    parts = {}
    for prefix, group, count in zip(
        ("", "validation_", "train_"), sets, (test, validation, train), strict=True
    ):
        if count:
            parts[f"{prefix}positive"] = np.stack([group, group], axis=1)[:count]
            parts[f"{prefix}negative"] = np.stack([group, np.roll(group, -1, axis=0)], axis=1)[
                :count
            ]
    near_misses = parts["positive"].copy()
    near_misses[:, 1] ^= rng.permuted(
        np.tile(np.arange(settings.dimension) < settings.distance, (test, 1)), axis=1
    )
    return parts | {"contrast": near_misses}


def _draw_distinct(settings: Settings, rng: np.random.Generator) -> dict[str, np.ndarray]:
    total, test, train, validation = _counts(settings)
    sources = _sources(settings)
    parts: dict[str, list[bit_pairs.Pair]] = {}
    parts["positive"], positives = bit_pairs.draw_split(rng, sources["positive"], total, test)

    # Near misses can be scarce, so they are drawn before random negatives, which can avoid them.
    barred: set[bit_pairs.Pair] = set()
    if settings.relation in MATCHING and settings.negatives == "random":
        parts["contrast"] = bit_pairs.draw_distinct(rng, sources["contrast"], test)
        barred = bit_pairs.with_mirrors(parts["contrast"])
    parts["negative"], negatives = bit_pairs.draw_split(
        rng, sources["negative"], total, test, barred
    )
    if settings.negatives == "near-miss":
        barred = bit_pairs.with_mirrors(negatives)
        parts["contrast"] = bit_pairs.draw_distinct(rng, sources["contrast"], test, barred)

    if settings.coverage != "none":
        barred |= bit_pairs.with_mirrors(parts["negative"])
        tested = sorted({v for pair in parts["positive"] + parts["negative"] for v in pair})
        if settings.coverage == "one":
            cover = bit_pairs.draw_cover(rng, tested, sources["negative"], barred)
        else:
            cover = bit_pairs.draw_ring(rng, tested, barred)
        negatives = list(dict.fromkeys(cover + negatives))

    for name, rest in (("positive", positives), ("negative", negatives)):
        if validation:
            parts[f"validation_{name}"], rest = bit_pairs.split_off(rng, rest, validation)
        parts[f"train_{name}"] = rest[:train]
    return {name: bit_pairs.unpack(part, _free_digits(settings)) for name, part in parts.items()}


def _draw_with_replacement(settings: Settings, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Continuous pairs are new all the same, since each digit is spread over its half of [0, 1)."""
    total, test, train, validation = _counts(settings)
    parts = {}
    for name, source in _sources(settings).items():
        count = test if name == "contrast" else total
        bits = source.draw(rng, count)
        while len(bits) < count:
            bits = np.concatenate([bits, source.draw(rng, count)])[:count]
        is_continuous = settings.values == "continuous"
        values = (bits + rng.random(bits.shape)) / 2 if is_continuous else bits
        is_near = name == ("negative" if settings.negatives == "near-miss" else "contrast")
        if settings.relation in MATCHING and (name == "positive" or is_near):
            matching = relations.match(settings.relation, bits[:, 0]) == bits[:, 1]
            values[:, 1][matching] = relations.match(settings.relation, values[:, 0])[matching]
        parts[name] = values[:test]
        if name != "contrast":
            parts[f"train_{name}"] = values[test : test + train]
            if validation:
                parts[f"validation_{name}"] = values[-validation:]
    return parts


def _runs_out(settings: Settings) -> bool:
    return settings.values != "continuous" and settings.test_on != "any-pairs"


def _scarcest(settings: Settings) -> tuple[int, str]:
    sources = _sources(settings)
    return min((sources[name].size, name) for name in ("positive", "negative"))


def _counts(settings: Settings) -> _Counts:
    if settings.pairs != "auto":
        total = settings.pairs // 2
    elif not _runs_out(settings):
        total = AUTO_PAIRS // 2
    else:
        total = min(AUTO_PAIRS // 2, _scarcest(settings)[0])
    test = math.floor(total * settings.test_share + 0.5)
    wanted = math.floor(total * (settings.train_share or 1) + 0.5)
    if settings.train_size:
        wanted = settings.train_size // 2
    validation = math.ceil(total * (settings.validation_share or 0) - 1e-9)
    return _Counts(total, test, max(min(wanted, total - test - validation), 0), validation)


def _check_test_on(settings: Settings) -> None:
    if settings.test_on == "new-pairs":
        return
    needs = {"coverage": ("none",), "values": ("binary", "signed")}
    if settings.test_on != "any-pairs":
        needs["relation"] = ("equality",)
    if settings.test_on == "new-vectors":
        needs["negatives"] = ("random",)
    for name, allowed in needs.items():
        if getattr(settings, name) not in allowed:
            raise ValueError(
                f"to test on {settings.test_on}, set {name} to {listed(allowed, 'or')}"
            )


def _check_negatives(settings: Settings) -> None:
    if settings.distance > _free_digits(settings):
        raise ValueError(
            f"vectors of dimension {settings.dimension} cannot differ in {settings.distance} "
            f"digits; set distance to {_free_digits(settings)} or less"
        )
    if settings.negatives == "near-miss" and settings.relation not in MATCHING:
        raise ValueError(
            f"only equality and reversal have near misses; set negatives to random for "
            f"{settings.relation}"
        )


def _check_pairs(settings: Settings) -> None:
    if settings.pairs == "auto":
        return
    if settings.pairs % 2:
        raise ValueError(f"{settings.pairs} pairs cannot be balanced; set pairs to an even number")
    available, name = _scarcest(settings)
    if _runs_out(settings) and settings.pairs > 2 * available:
        raise ValueError(
            f"{settings.relation} has only {available} {name} pairs at dimension "
            f"{settings.dimension}; set pairs to auto, or to {2 * available} or less"
        )
    if settings.pairs * settings.dimension > MAX_PAIRS_TIMES_DIMENSION:
        raise ValueError(
            f"pairs × dimension may be at most {MAX_PAIRS_TIMES_DIMENSION:,}; lower one of them"
        )


def _check_shares(settings: Settings) -> None:
    total, test, train, validation = _counts(settings)
    shares = {name: share for name, share in settings if name.endswith("_share") and share}
    if sum(shares.values()) > 1 + 1e-9:
        names = listed(sorted(shares, reverse=True))
        raise ValueError(f"{names} add up to more than 1; lower one of them")
    if settings.train_size and settings.train_share:
        raise ValueError("train_size and train_share both set the training set; remove one")
    if settings.train_size and settings.train_size != 2 * train:
        raise ValueError(
            f"set train_size to an even number up to {2 * (total - test - validation):,}, or "
            "raise pairs or dimension"
        )
    if not test or not train:
        mend = "raise test_share" if not test else "lower test_share"
        raise ValueError(
            f"with {total} pairs per class, each class of the {'training' if test else 'test'} set "
            f"would be empty; {'raise train_share' if 0 < test < total - validation else mend}"
        )
    if settings.test_on == "new-vectors" and 1 in (test, validation, total - test - validation):
        raise ValueError("a set of one vector has no unequal pair; raise pairs or dimension")


def _check_coverage(settings: Settings) -> None:
    if (
        settings.relation != "equality"
        or settings.negatives != "random"
        or settings.values == "continuous"
    ):
        raise ValueError(
            "coverage needs equality, random negatives, and binary or signed values; set coverage "
            "to none"
        )
    _, test, train, validation = _counts(settings)
    if validation:
        raise ValueError("coverage would train on validation pairs; remove validation_share")
    if 3 * test > train:  # one vector per equal test pair, and two per unequal one
        raise ValueError(
            f"the test set can hold {min(3 * test, 2**settings.dimension)} vectors, and coverage "
            f"has only {train} unequal training pairs for them; lower test_share"
        )
    if settings.coverage == "both" and test < _SMALLEST_RING:
        raise ValueError(
            f"coverage in both positions needs {_SMALLEST_RING} test pairs per class, and there "
            f"are {test}; raise pairs or dimension"
        )
