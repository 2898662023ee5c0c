import numpy as np
import pytest

from identity_effects.api import make_task


@pytest.fixture
def vocabulary(tmp_path):
    def encoding(size):
        """A word's vector begins with its number."""
        path, rows = tmp_path / f"{size}.npz", np.arange(size)
        np.savez(path, symbols=[f"w{row}" for row in rows], vectors=np.c_[rows, rows % 7] * 1.0)
        return {"file": str(path)}

    return encoding


def numbers(dataset, split):
    return set(dataset.codebook[dataset.splits[split].items, 0].flat)


def test_symbols_are_drawn_from_all_over_a_large_vocabulary(vocabulary):
    task, encoding = {"kind": "alphabet", "held_out": 10}, vocabulary(6000)
    small, large = (
        make_task(task | {"train_symbols": count}, encoding, trials=2).datasets for count in (5, 90)
    )
    assert numbers(small[0], "train") < numbers(large[0], "train")
    assert numbers(small[0], "test") == numbers(large[0], "test") != numbers(large[1], "test")
    assert np.histogram(list(numbers(large[0], "train")), 3, (0, 6000))[0].min() > 15


def test_without_a_count_a_large_vocabulary_gives_a_hundred(vocabulary, capsys):
    task = {"kind": "alphabet", "held_out": ["w7", "w8"]}
    dataset = make_task(task, vocabulary(2001), trials=1).datasets[0]
    assert (len(numbers(dataset, "train")), numbers(dataset, "test")) == (100, {7, 8})
    assert "has 2,001 symbols, so training uses a random 100" in capsys.readouterr().err


def test_a_file_that_fits_is_used_whole_and_its_cost_is_told(vocabulary, capsys):
    dataset = make_task("alphabet", vocabulary(482), trials=1).datasets[0]
    assert len(numbers(dataset, "train")) == 480
    assert "about 20 times as long" in capsys.readouterr().err
