import json
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from identity_effects.config.loading import load_config
from identity_effects.config.serialised import serialise
from identity_effects.core.dataset import Roles
from identity_effects.encodings import pretrained
from identity_effects.errors import InputError

TOKENS = ["[UNK]", "cat", "dog", "##s", "oak", "7"]
MATRIX = np.arange(18, dtype="float32").reshape(6, 3) ** 2 % 32 / 4  # exact in bfloat16
NAME = "bert.embeddings.word_embeddings.weight"
COMMIT = "abc1234" + "0" * 33
WORD_PIECES = {
    "normalizer": {"type": "Lowercase"},
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {token: row for row, token in enumerate(TOKENS)},
    },
}


def save_model(folder, matrix=MATRIX, weights="model.safetensors"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", **WORD_PIECES}))
    others = {"bert.embeddings.position_embeddings.weight": -MATRIX}
    save_file({NAME: matrix.astype(ml_dtypes.bfloat16), **others}, folder / weights)
    return folder


def encode(model, symbols, **options):
    settings = pretrained.Settings(model=str(model), **options)
    rebuilt = pretrained.Settings(**settings.model_dump(mode="json"))  # as a job does
    assert rebuilt == settings
    codes = rebuilt.encoder(symbols, {})(None)
    return codes.for_trial(Roles.of(codes, {"train": symbols}))


@pytest.mark.parametrize(
    ("rule", "cats"),
    [("mean", (MATRIX[1] + MATRIX[3]) / 2), ("first", MATRIX[1]), ("last", MATRIX[3])],
)
def test_a_word_of_several_tokens_follows_the_rule(tmp_path, capsys, rule, cats):
    vectors = encode(save_model(tmp_path), ["oak", "cats", "Dog"], several_tokens=rule)
    np.testing.assert_array_equal(vectors, [MATRIX[4], cats, MATRIX[2]])
    assert "'cats' = cat + ##s" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("symbols", "options", "message"),
    [
        (["cat", "elm"], {}, "no token for 'elm'"),
        (["cat", "Cat"], {}, "share a vector.*'Cat' and 'cat'"),
        (["cats", "dogs"], {"several_tokens": "last"}, "share a vector"),
        (["cats"], {"several_tokens": "refuse"}, r"splits 'cats' = cat \+ ##s"),
        (["cat"], {"array": "wte"}, "not under 'wte'. Set array to theirs, such as 'bert"),
    ],
)
def test_faults_name_their_cause(tmp_path, symbols, options, message):
    with pytest.raises(InputError, match=message):
        encode(save_model(tmp_path), symbols, **options)


MARK = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
METASPACE = {"type": "Metaspace", "replacement": "▁"}
BYTES = {"type": "ByteLevel", "trim_offsets": True}
SPACE_RULES = {
    "gpt2": {"pre_tokenizer": BYTES | {"add_prefix_space": False}},
    "bytes with a prefix": {"pre_tokenizer": BYTES | {"add_prefix_space": True}},
    "t5": {
        "pre_tokenizer": {
            "type": "Sequence",
            "pretokenizers": [{"type": "WhitespaceSplit"}, METASPACE | {"add_prefix_space": True}],
        }
    },
    "llama": {
        "normalizer": {
            "type": "Sequence",
            "normalizers": [{"type": "Prepend", "prepend": "▁"}, MARK],
        }
    },
    "mistral": {"pre_tokenizer": METASPACE | {"prepend_scheme": "first", "split": False}},
    "gemma": {"normalizer": MARK},
    "no prefix": {"pre_tokenizer": METASPACE | {"prepend_scheme": "never"}},
}


@pytest.mark.parametrize("family", SPACE_RULES)
def test_a_word_stands_after_a_space_or_not_and_a_bare_marker_never_counts(tmp_path, family):
    mark = "Ġ" if "ByteLevel" in str(SPACE_RULES[family]) else "▁"
    vocabulary = {mark: 0, "Y": 1, "Z": 2, f"{mark}Z": 3, 2 * mark: 4}
    model = {"type": "BPE", "vocab": vocabulary, "merges": [f"{mark} {mark}", f"{mark} Z"]}
    parts = {"version": "1.0", "model": model, **SPACE_RULES[family]}
    (save_model(tmp_path) / "tokenizer.json").write_text(json.dumps(parts))
    spaced = encode(tmp_path, ["Y", "Z"], several_tokens="refuse")
    np.testing.assert_array_equal(spaced, MATRIX[[1, 3]])
    np.testing.assert_array_equal(encode(tmp_path, ["Y", "Z"], leading_space=False), MATRIX[[1, 2]])


@pytest.mark.parametrize("dtype", ["uint32", "uint8", "int8"])
def test_quantised_embeddings_are_refused(tmp_path, dtype):
    save_file({NAME: (4 * MATRIX).astype(dtype)}, save_model(tmp_path) / "model.safetensors")
    with pytest.raises(InputError, match=f"holds {dtype}, so it is quantised"):
        encode(tmp_path, ["cat"])


def serialised(model, study):
    experiment = {"task": "alphabet", "encoding": {"kind": "pretrained", "model": str(model)}}
    study.write_text(json.dumps({"papers": False, "experiments": {"e": experiment}}))
    return serialise(load_config([study]).experiments["e"].cells[0]).encoding


def test_a_folder_is_found_beside_the_study_and_keyed_by_content(tmp_path):
    def key(place, matrix):
        save_model(tmp_path / place / "tiny", matrix)
        return serialised("tiny", tmp_path / place / "study.yaml").described

    first = key("a", MATRIX)
    assert key("b", MATRIX) == first != key("c", 2 * MATRIX)
    assert first["weights"]["content"] in pretrained.Settings.describe(first)


def test_renaming_the_folder_keeps_the_key(tmp_path):
    def key(name):
        save_model(tmp_path / name)
        return serialised(tmp_path / name, tmp_path / "study.yaml").values

    assert key("old") == key("new")


def test_only_the_shard_with_the_embeddings_is_needed(tmp_path):
    save_model(tmp_path, weights="part-2.safetensors")
    shards = {"head.weight": "part-1.safetensors", NAME: "part-2.safetensors"}
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    np.testing.assert_array_equal(encode(tmp_path, ["dog"]), MATRIX[[2]])


def test_the_vocabulary_is_the_words_of_one_token(tmp_path):
    settings = pretrained.Settings(model=str(save_model(tmp_path)))
    assert settings.vocabulary() == ["cat", "dog", "oak"]


def test_a_cached_model_needs_no_network_and_its_commit_is_in_key_and_methods(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    save_model(tmp_path / "models--lab--tiny/snapshots" / COMMIT)
    (tmp_path / "models--lab--tiny/refs").mkdir()
    (tmp_path / "models--lab--tiny/refs/main").write_text(COMMIT)
    key = serialised("lab/tiny", tmp_path / "study.yaml").values
    assert key["revision"] == COMMIT
    assert "of lab/tiny (revision abc1234" in pretrained.Settings.describe(key)
    np.testing.assert_array_equal(encode("lab/tiny", ["dog"]), MATRIX[[2]])
    with pytest.raises(
        ValueError, match=r"lab/absent is no folder, and its tokenizer\.json cannot"
    ):
        pretrained.Settings(model="lab/absent")


def test_the_plan_has_the_width_from_the_weights_or_before_they_are_fetched(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    whole, bare = (
        save_model(tmp_path / f"models--lab--{name}/snapshots" / COMMIT) for name in ("a", "b")
    )
    (bare / "model.safetensors").unlink()
    (bare / "config.json").write_text('{"embedding_size": 3, "hidden_size": 8}')
    for model, revision in ((str(whole), None), ("lab/a", COMMIT), ("lab/b", COMMIT)):
        assert pretrained.Settings(model=model, revision=revision).planned_dimension(26) == 3


def test_a_real_model_gives_the_rows_that_its_vocabulary_file_names():
    from huggingface_hub import hf_hub_download

    model = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        settings = pretrained.Settings(model=model)
    except ValueError:
        pytest.skip("the Hugging Face Hub cannot be reached")
    vectors = settings.encoder(["cat", "Paris", "snowboarder"], {})(None).vectors
    words, weights = (
        hf_hub_download(model, name, revision=settings.revision)
        for name in ("vocab.txt", "model.safetensors")
    )
    matrix = load_file(weights)["embeddings.word_embeddings.weight"].astype(float)
    row = dict(zip(Path(words).read_text("utf-8").split("\n"), matrix, strict=False))
    pieces = (row["snow"] + row["##board"] + row["##er"]) / 3
    np.testing.assert_allclose(vectors, [row["cat"], row["paris"], pieces], atol=1e-12)
