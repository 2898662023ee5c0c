"""Counts of symbols and examples: what is nested, what stays the same, and what stays apart."""

from collections import Counter
from itertools import chain, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from identity_effects.api import make_task
from identity_effects.errors import InputError

quickly = settings(max_examples=5, derandomize=True, deadline=None)
seeds = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def exemplars(tmp_path_factory):
    """20 classes of 6 or 7 vectors."""
    path = tmp_path_factory.mktemp("codes") / "exemplars.npz"
    symbols = np.resize([f"c{number}" for number in range(20)], 125)
    np.savez(path, symbols=symbols, vectors=np.random.default_rng(0).normal(size=(125, 3)))
    return {"file": str(path)}


@pytest.fixture(
    scope="module",
    params=[
        ("alphabet", "gaussian"),
        ("alphabet", {"kind": "distributed", "dimension": 12}),
        ("templates", "uniform"),
        ("alphabet", None),
        ("templates", None),
        ("digits", None),
    ],
    ids=str,
)
def make(request, exemplars):
    kind, encoding = request.param
    task = {"kind": kind, "held_out": 4, "validation_symbols": 3, "train_symbols": 6}
    task |= {"images_per_class": 3} if kind == "digits" else {}
    return lambda seed, **changes: first(task | changes, encoding or exemplars, seed)


def first(task, encoding=None, seed=0):
    return make_task(task, encoding, trials=1, seed=seed).datasets[0]


def shown(dataset, examples):
    """What a network gets, whatever the order of the codebook."""
    inputs = dataset.codebook[examples.items]
    return [
        (vectors.tobytes(), label) for vectors, label in zip(inputs, examples.labels, strict=True)
    ]


def used(dataset, examples):
    return set(dataset.symbols[examples.items].flat)


@quickly
@given(seed=seeds)
def test_more_training_symbols_add_to_the_fewer_and_change_no_other_split(make, seed):
    datasets = [make(seed, train_symbols=count) for count in (3, 5, 13)]
    assert [len(used(dataset, dataset.train)) for dataset in datasets] == [3, 5, 13]
    for small, large in pairwise(datasets):
        assert used(small, small.train) < used(large, large.train)
        for split in ("test", "validation"):
            assert shown(small, small.splits[split]) == shown(large, large.splits[split])
    train, test, validation = (
        used(large, large.splits[name]) for name in ("train", "test", "validation")
    )
    assert (len(test), len(validation), len(train | test | validation)) == (4, 3, 20)
    assert large.validation.labels.mean() == 0.5


@quickly
@given(seed=seeds)
def test_more_examples_add_to_the_fewer_and_change_no_other_split(make, seed):
    datasets = [make(seed, train_size=size) for size in (2, 6, 12, None)]
    assert [len(dataset.train) for dataset in datasets[:3]] == [2, 6, 12]
    for small, large in pairwise(datasets):
        assert Counter(shown(small, small.train)) < Counter(shown(large, large.train))
        for split in ("test", "validation"):
            assert shown(small, small.splits[split]) == shown(large, large.splits[split])
    assert datasets[0].train.labels.mean() == 0.5
    assert datasets[2].train.labels.mean() == datasets[3].train.labels.mean()


@pytest.mark.parametrize("kind", ["alphabet", "templates"])
def test_the_test_split_changes_neither_training_nor_validation(kind, exemplars):
    task = {"kind": kind, "train_symbols": 5, "validation_symbols": 4}
    for encoding in ("gaussian", exemplars):
        few, many = (first(task | {"held_out": count}, encoding) for count in (2, 9))
        for split in ("train", "validation"):
            assert shown(few, few.splits[split]) == shown(many, many.splits[split])


def test_trials_draw_other_symbols_and_have_the_same_shapes(exemplars):
    task = {"kind": "templates", "negative": ["ABB", "AAB"], "train_symbols": 3, "train_size": 7}
    datasets = make_task(task, exemplars, trials=12).datasets.values()
    assert len({frozenset(used(dataset, dataset.train)) for dataset in datasets}) > 6
    assert (
        len({(dataset.codebook.shape, *map(len, dataset.probes.values())) for dataset in datasets})
        == 1
    )
    for dataset in datasets:
        seen = [
            shown(dataset, dataset.probes[f"{pattern} seen"]) for pattern in ("ABA", "ABB", "AAB")
        ]
        assert list(chain(*seen)) == shown(dataset, dataset.train)


@pytest.mark.parametrize(("ratio", "repeats"), [("all", 1), ("all-balanced", 4)])
def test_all_unequal_pairs(ratio, repeats):
    dataset = first({"kind": "alphabet", "train_symbols": 5, "unequal_ratio": ratio})
    expected = Counter(permutations(range(5), 2)) + Counter({(i, i): repeats for i in range(5)})
    assert Counter(map(tuple, dataset.train.items.tolist())) == expected


def test_listed_symbols_keep_their_splits():
    task = {
        "kind": "alphabet",
        "train_symbols": 4,
        "held_out": 20,
        "validation_symbols": ["A", "B"],
    }
    dataset = first(task)
    assert used(dataset, dataset.validation) == {"A", "B"}
    assert len(set(dataset.symbols)) == 26


@pytest.mark.parametrize(
    ("encoding", "law"),
    [
        ({"kind": "gaussian", "dimension": 100}, stats.norm(0, 0.1)),
        ({"kind": "gaussian", "sd": 2}, stats.norm(0, 2)),
        ("uniform", stats.uniform(-0.5, 1)),
    ],
)
def test_random_codes_follow_their_law_and_are_new_in_each_trial(encoding, law):
    datasets = make_task("alphabet", encoding, trials=2).datasets.values()
    numbers = np.concatenate([dataset.codebook.ravel() for dataset in datasets])
    assert len(np.unique(numbers)) == len(numbers)
    assert stats.kstest(numbers, law.cdf).pvalue > 0.001


@pytest.mark.parametrize("values", ["binary", "continuous"])
@quickly
@given(seed=seeds)
def test_validation_pairs_are_new_and_leave_the_test_set_as_it_is(values, seed):
    task = {"kind": "vectors", "dimension": 5, "values": values, "pairs": 64}
    plain = first(task, seed=seed)
    small, large = (
        first(task | {"validation_share": 0.25, "train_size": size}, seed=seed) for size in (8, 32)
    )
    assert set(shown(small, small.train)) < set(shown(large, large.train))
    assert shown(small, small.validation) == shown(large, large.validation)
    assert shown(plain, plain.tests["test"]) == shown(large, large.tests["test"])
    pairs = large.codebook[large.validation.items]
    assert list(large.validation.labels) == [(a == b).all() for a, b in pairs] == [1] * 8 + [0] * 8
    others = {pair for split in ("train", "test") for pair, _ in shown(large, large.splits[split])}
    assert not others & {pair.tobytes() for pair in (*pairs, *pairs[:, ::-1])}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train_symbols": 2}, "training needs 3 symbols. Raise `train_symbols`"),
        ({"train_symbols": 25, "held_out": ["A", "B"]}, "needs 25 symbols, and 24 are left"),
        ({"train_symbols": 5, "held_out": [10, 50]}, "list symbols or give one number"),
        ({"validation_symbols": ["A", "Z"]}, "'Z' is held out for the test"),
        ({"train_symbols": 1500, "held_out": 600}, "2,000 symbols at most"),
        ({"train_symbols": 500, "unequal_ratio": "all"}, "250,000 training words exceed"),
        ({"train_size": 73}, "is 73, and there are 72 training examples"),
        ({"kind": "vectors", "dimension": 4, "train_size": 26}, "even number up to 24"),
        ({"kind": "vectors", "validation_share": 0.8}, "add up to more than 1"),
    ],
)
def test_impossible_counts_name_the_mend(changes, message):
    with pytest.raises(InputError, match=message):
        first({"kind": "alphabet"} | changes)
