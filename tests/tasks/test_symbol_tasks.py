from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.api import make_task
from identity_effects.core.dataset import Codes
from identity_effects.errors import InputError
from identity_effects.store.datasets import load_datasets, save_datasets
from identity_effects.tasks import alphabet, digits

seeds = st.integers(0, 2**32)
quickly = settings(max_examples=15, derandomize=True, deadline=None)


def words(dataset, examples):
    return ["".join(word) for word in dataset.symbols[examples.items]]


def exemplars(noise_seed=0, classes="0123456789", each=30):
    """The first entry of a vector is the number of its image."""
    symbols = np.array(list(classes) * each)
    vectors = np.random.default_rng(noise_seed).random((len(symbols), 4))
    vectors[:, 0] = np.arange(len(symbols))
    return lambda _: Codes(vectors, symbols)


@quickly
@given(seeds)
def test_the_alphabet_has_24_equal_and_48_unequal_words_without_y_and_z(seed):
    dataset = make_task("alphabet", "one-hot", trials=1, seed=seed).datasets[0]
    train = words(dataset, dataset.train)
    assert len(set(train)) == len(train) == 72
    assert list(dataset.train.labels) == [word[0] == word[1] for word in train]
    assert dataset.train.labels.sum() == 24
    assert not set("".join(train)) & set("YZ")
    probes = {name: words(dataset, probe)[0] for name, probe in dataset.probes.items()}
    assert probes.pop("xy") == next(word for word in train if word[0] != word[1])
    assert probes == {name: name for name in ("AA", "YY", "ZZ", "YZ", "ZY", "EY", "SZ")}
    assert sorted(words(dataset, dataset.tests["test"])) == ["YY", "YZ", "ZY", "ZZ"]


def test_a_trial_has_the_same_words_in_every_encoding_and_new_codes_each_time():
    one_hot, haar, distributed = (
        make_task("alphabet", code, trials=2).datasets
        for code in ("one-hot", "haar", "distributed")
    )
    for datasets in (haar, distributed):
        for trial in (0, 1):
            assert np.array_equal(datasets[trial].train.items, one_hot[trial].train.items)
        assert not np.array_equal(datasets[0].codebook, datasets[1].codebook)
    assert not np.array_equal(one_hot[0].train.items, one_hot[1].train.items)
    assert np.array_equal(one_hot[0].codebook, np.eye(26))
    assert np.allclose(haar[0].codebook @ haar[0].codebook.T, np.eye(26))


@quickly
@given(seeds, st.integers(2, 6))
def test_distributed_codes_are_distinct_and_have_j_active_bits(seed, active):
    encoding = {"kind": "distributed", "active": active, "dimension": 8}
    codebook = make_task("alphabet", encoding, trials=1, seed=seed).datasets[0].codebook
    assert set(codebook.ravel()) == {0, 1}
    assert (codebook.sum(axis=1) == active).all()
    assert len(np.unique(codebook, axis=0)) == 26


def test_a_number_holds_out_other_symbols_in_each_trial():
    datasets = make_task({"kind": "alphabet", "held_out": 5}, trials=4).datasets.values()
    held_out = [frozenset("".join(words(dataset, dataset.tests["test"]))) for dataset in datasets]
    assert len(set(held_out)) == 4
    for dataset, novel in zip(datasets, held_out, strict=True):
        assert len(novel) == 5
        assert not novel & set("".join(words(dataset, dataset.train)))


def test_equal_words_pair_different_exemplars():
    dataset = alphabet.Settings().make_dataset(exemplars(each=3), seed=0, trial=0)
    equal = dataset.train.items[dataset.train.labels == 1]
    assert len(equal) == 8 * 3
    assert (equal[:, 0] != equal[:, 1]).all()
    assert (dataset.symbols[equal[:, 0]] == dataset.symbols[equal[:, 1]]).all()


@quickly
@given(seeds)
def test_the_digit_pairs_and_probes_follow_the_protocol(seed):
    dataset = digits.Settings().make_dataset(exemplars(), seed, trial=0)
    image = dataset.codebook[:, 0].astype(int)
    pairs = [tuple(pair) for pair in image[dataset.train.items]]
    seen = {number for pair in pairs for number in pair}
    assert len(set(pairs)) == len(pairs) == 2400
    assert list(dataset.train.labels) == [a % 10 == b % 10 for a, b in pairs]
    assert dataset.train.labels.sum() == 800
    assert Counter(number % 10 for number in seen) == dict.fromkeys(range(8), 10)

    probe = {name: tuple(image[probe.items[0]]) for name, probe in dataset.probes.items()}
    for name, (a, b) in probe.items():
        assert dataset.probes[name].labels[0] == (a % 10 == b % 10)
    assert {probe["XX"], probe["XY"]} <= set(pairs)
    assert not {*probe["X'X'"], *probe["X'Y'"]} & seen
    assert all(number % 10 < 8 for number in probe["X'Y'"])
    assert probe["X'Y'"][0] % 10 != probe["X'Y'"][1] % 10
    for name in ("XX", "X'X'", "88'", "99'"):
        a, b = probe[name]
        assert a != b
        assert a % 10 == b % 10
    eight, nine = probe["89"]
    assert (eight % 10, nine % 10) == (8, 9)
    assert (probe["88"], probe["99"], probe["98"]) == ((eight, eight), (nine, nine), (nine, eight))
    assert (probe["X'8"][1], probe["X'9"][1]) == (eight, nine)
    assert set(dataset.probes) - set(dataset.loss_probes) == {"88'", "99'"}
    assert len(dataset.monitored) == 10
    assert dataset.tests["test"].labels.mean() == 0.5


def test_a_trial_has_the_same_images_in_every_encoding():
    first, second = (digits.Settings().make_dataset(exemplars(n), 0, 3) for n in (1, 2))
    assert np.array_equal(first.codebook[:, 0], second.codebook[:, 0])
    assert np.array_equal(first.train.items, second.train.items)


@pytest.mark.parametrize("each", [12, 30, 200])
def test_new_images_are_of_known_digits_and_never_trained_on(each):
    dataset = digits.Settings().make_dataset(exemplars(each=each), 0, 0)
    new, numbers = dataset.tests["new_images"], dataset.codebook[:, 0]
    images = numbers[new.items]
    assert not set(images.flat) & set(numbers[dataset.train.rows])
    assert (images[:, 0] != images[:, 1]).all()
    assert len(set(images.flat)) == 8 * min(each - 10, 50)
    assert set("".join(words(dataset, new))) == set("01234567")
    assert list(new.labels) == [a == b for a, b in words(dataset, new)] == [1] * 1000 + [0] * 1000


def test_other_held_out_digits_name_the_probes():
    chosen = digits.Settings(held_out=("3", "5"))
    dataset = chosen.make_dataset(exemplars(), 0, 0)
    assert chosen.novel_probes() == (["33", "55"], ["35", "53"])
    assert words(dataset, dataset.probes["35"]) == ["35"]
    assert not set("".join(words(dataset, dataset.train))) & set("35")


def test_too_few_exemplars_are_named():
    with pytest.raises(InputError, match="class '0' has 11 exemplars, and needs 12"):
        digits.Settings().make_dataset(exemplars(each=11), 0, 0)


@quickly
@given(seeds, st.sampled_from([("ABA", "ABB"), ("AA", "AB"), ("ABCA", "ABCC"), ("AAAAB", "ABCDE")]))
def test_strings_follow_their_patterns_and_tests_use_unseen_symbols(seed, patterns):
    task = {"kind": "templates", "positive": [patterns[0]], "negative": [patterns[1]]}
    dataset = make_task(task, trials=1, seed=seed).datasets[0]

    def follows(string, pattern):
        return len(set(string)) == len(set(pattern)) == len(set(zip(string, pattern, strict=True)))

    for examples in (dataset.train, dataset.tests["test"]):
        strings = words(dataset, examples)
        assert len(set(strings)) == len(strings)
        assert examples.labels.mean() == 0.5
        for string, label in zip(strings, examples.labels, strict=True):
            assert follows(string, patterns[1 - label])
    assert not set(dataset.train.items.ravel()) & set(dataset.tests["test"].items.ravel())


@pytest.mark.parametrize("task", ["alphabet", "templates", {"kind": "vectors", "dimension": 4}])
def test_stored_data_sets_come_back_whole(tmp_path, task):
    made = make_task(task, trials=2).datasets
    save_datasets(tmp_path / "d.h5", made.items(), {}, "")
    for trial, loaded in load_datasets(tmp_path / "d.h5").items():
        original = made.pop(trial)
        assert np.array_equal(loaded.codebook, original.codebook)
        assert loaded.loss_probes == original.loss_probes
        ours, theirs = (
            {"": data.train, **data.tests, **data.probes} for data in (loaded, original)
        )
        assert list(ours) == list(theirs)
        for name in ours:
            assert np.array_equal(ours[name].items, theirs[name].items)
            assert np.array_equal(ours[name].labels, theirs[name].labels)
    assert not made


def test_a_rare_symbol_leaves_the_others_their_exemplars():
    symbols = np.array(["rare", *list("abcde") * 4])
    codes = Codes(np.arange(len(symbols), dtype=float)[:, None], symbols)
    dataset = alphabet.Settings().make_dataset(lambda _: codes, 0, 0)
    first, second = dataset.codebook[dataset.probes["YY"].items[0], 0]
    assert first != second


def test_unequal_numbers_of_patterns_are_tested_on_a_balanced_set():
    task = {"kind": "templates", "positive": ["ABA"], "negative": ["ABB", "AAB", "ABC"]}
    assert make_task(task, trials=1).datasets[0].tests["test"].labels.mean() == 0.5


@pytest.mark.parametrize("arguments", [{"seed": None}, {"seed": -1}, {"encoding": np.ones(26)}])
def test_python_gets_the_same_kind_of_error(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        make_task(**arguments)
