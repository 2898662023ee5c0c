"""A prompted language model, against the library's own generation."""

import json
import shutil
import string
import sys

import numpy as np
import pytest

import identity_effects.api as api
from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.readings import ONE_RULE, read_cells
from identity_effects.config.loading import load_config
from identity_effects.core import extras
from identity_effects.errors import InputError
from identity_effects.learners import language_model
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.planning.plan import make_plan
from identity_effects.reporting.methods import methods
from identity_effects.tasks import in_context
from identity_effects.tasks.common.datasets import make_datasets

COMMIT = "607a30d783dfa663caf39e06633721c8d4cfcd7e"
GPT2 = {"kind": "language-model", "model": "openai-community/gpt2", "revision": COMMIT}
pytestmark = pytest.mark.integration  # importing transformers takes seconds
LETTERS = list(string.ascii_lowercase[:12])
# Only single letters are symbols: no merge makes "xy", and the rest are not letters alone.
TOKENS = ["<end>", "^", "Ċ", *LETTERS, "x", "y", "xy", "Ġa", "7"]


def save_tokenizer(folder):
    import transformers

    vocabulary = {token: number for number, token in enumerate(TOKENS)}
    ends = dict.fromkeys(["bos_token", "eos_token", "unk_token"], "<end>")
    transformers.GPT2Tokenizer(vocab=vocabulary, merges=[], **ends).save_pretrained(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny GPT-2, trained to copy the first symbol, and to stop after some symbols only."""
    torch, transformers = map(pytest.importorskip, extras.EXTRAS["pretrained"])
    folder = tmp_path_factory.mktemp("models") / "tiny"
    torch.manual_seed(0)
    sizes = {"n_positions": 32, "n_embd": 32, "n_layer": 1, "n_head": 2}
    sizes |= {"initializer_range": 0.2, "attn_pdrop": 0, "embd_pdrop": 0, "resid_pdrop": 0}
    config = transformers.GPT2Config(
        vocab_size=len(TOKENS), bos_token_id=0, eos_token_id=0, **sizes
    )
    model = transformers.GPT2LMHeadModel(config)
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(120):
        lines = torch.randint(3, 17, (16, 4, 6))
        lines[:, :, 1:4:2], lines[:, :, 4] = 1, lines[:, :, 0]
        lines[:, :, 5] = torch.tensor([2, 0, 1])[lines[:, :, 4] % 3]  # two stops, and none
        optimizer.zero_grad()
        labels = torch.where(torch.arange(6) < 4, -100, lines)  # the rest cannot be predicted
        model(lines.flatten(1), labels=labels.flatten(1)).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    save_tokenizer(folder)
    return folder


def prompted(learner, trial=0, **task):
    [(_, dataset)] = make_datasets(in_context.Settings(**task), None, 0, [trial])
    return dataset, learner.fit(dataset, 0, trial)


def generated(learner, tokens):
    """From the text: whether the answer is exact, and whether the first symbol beats the second."""
    tokenizer, model = learner.load("AutoTokenizer"), learner.load("AutoModelForCausalLM")
    for prompt in tokens:
        lines = [tokenizer.convert_ids_to_tokens(line) for line in prompt.reshape(-1, 3).tolist()]
        text = "\n".join(map("^".join, lines)).removesuffix(lines[-1][2])
        given = tokenizer(text, return_tensors="pt")
        assert given.input_ids.shape[1] == 6 * len(lines) - 2
        made = model.generate(
            **given,
            max_new_tokens=3,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        answer = tokenizer.decode(made.sequences[0, given.input_ids.shape[1] :])
        answer = answer.partition("\n")[0].partition(tokenizer.eos_token)[0]
        first, second = made.logits[0][0, prompt[-3:-1]].tolist()
        yield answer == lines[-1][2], first - second, answer.startswith(lines[-1][2])


def compare_with_generation(learner, **task):
    dataset, fitted = prompted(learner, **task)
    tokens = fitted.tokens(dataset.tests["test"].items)
    exact, lead, begins = map(np.array, zip(*generated(learner, tokens), strict=True))
    outputs = fitted.trial(dataset).outputs[: len(tokens)]
    np.testing.assert_array_equal(outputs[:, 2], exact)
    np.testing.assert_allclose(outputs[:, 0] - outputs[:, 1], lead, atol=1e-3)
    return exact, begins


def test_scores_are_those_of_greedy_generation(folder):
    learner = language_model.Settings(model=str(folder))
    exact, begins = compare_with_generation(learner, shots=2, prompts=40)
    assert 0 < exact.sum() < begins.sum() < 40, "some are right, some fail to stop, some are wrong"


@pytest.mark.slow
def test_gpt2s_scores_are_those_of_greedy_generation():
    pytest.importorskip("transformers")
    learner = language_model.Settings(**GPT2)
    learner.fetch()
    exact, _ = compare_with_generation(learner, shots=3, prompts=40)
    assert 0 < exact.mean() < 1
    assert len(language_model._reader(learner).symbols) == 14_829  # as in Yang et al.'s list


def test_prompts_follow_their_rule_with_distinct_symbols_that_each_trial_draws_anew(folder):
    learner = language_model.Settings(model=str(folder))
    first, again, second = (
        fitted.tokens(dataset.tests["test"].items).reshape(50, 4, 3)
        for dataset, fitted in (prompted(learner, n, shots=3, prompts=50) for n in (0, 0, 1))
    )
    assert (first == again).all() and (first != second).mean() > 0.8
    assert (first[::2, :, 2] == first[::2, :, 0]).all()
    assert (first[1::2, :, 2] == first[1::2, :, 1]).all()
    assert {len(set(prompt.flat)) for prompt in first} == {8}
    assert {TOKENS[token] for token in first.flat} == {*LETTERS, "x", "y"}


def test_the_learning_curve_is_what_a_sweep_over_shots_gives(folder):
    task = api.make_task({"kind": "in-context", "shots": [1, 2, 3], "prompts": 20}, trials=3)
    results = api.train(task, "language-model", model=str(folder))
    curve, swept = results.losses.query("shots == 3"), results.measures.groupby("shots")
    assert list(curve["trials"]) == [3, 3, 3]
    for measure in ("test_accuracy", "choice_accuracy", "test_loss"):
        column = f"{measure.removesuffix('_loss')}_mean"
        np.testing.assert_allclose(curve[column], swept[measure].mean(), rtol=1e-5)


def test_a_model_that_copies_one_position_is_not_said_to_generalise(folder):
    settings = {"kind": "in-context", "pattern": ["ABA", "ABB", "both"], "shots": 1}
    results = api.train(api.make_task(settings, trials=8), "language-model", model=str(folder))
    aba, abb, both = results.by_cell("choice_accuracy").mean(axis=1)
    assert aba > 0.9 and abb < 0.1 and both == pytest.approx(0.5, abs=0.1)
    *single, mixed = (reading.verdict for reading in read_cells(results, Criteria()))
    assert single == [ONE_RULE] * 2 and mixed.startswith(("inconclusive", "does not generalise"))
    text = methods(results, Criteria(), "")
    assert "tiny (files with the digest" in text and "Transformers" in text
    assert "vector" not in text and str(folder.parent) not in text


def plan(**experiment):
    experiment = {"task": "in-context", "learner": GPT2} | experiment
    return make_plan(load_config(values={"papers": False, "experiments": {"mine": experiment}}))


def trials_of(plan):
    return {work.folder for job in plan.jobs.values() for work in job.work}


def test_a_folder_counts_by_its_content_and_results_restore_it_without_the_hub(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "tiny")
    learner = {"kind": "language-model", "model": str(folder)}
    before = trials_of(plan(learner=learner))
    assert trials_of(plan(learner=learner | {"model": str(copy), "parameters": 9})) == before
    (copy / "generation_config.json").write_text(json.dumps({"eos_token_id": 1}))
    edited = shutil.copytree(copy, tmp_path / "edited/tiny")
    assert trials_of(plan(learner=learner | {"model": str(edited)})) != before
    stored = language_model.Settings(**learner).model_dump(exclude={"folder"})
    assert restore_learner(stored).revision == stored["revision"]


def test_a_pinned_model_is_planned_without_the_hub_or_the_extra(monkeypatch):
    for name in ("huggingface_hub", "torch", "transformers"):
        monkeypatch.setitem(sys.modules, name, None)
    planned = plan()
    training = [job for job in planned.jobs.values() if job.rule == "train_cells"]
    assert training and all("fetch_model" in [n.rule for n in job.needs] for job in training)
    assert trials_of(planned) != trials_of(plan(learner=GPT2 | {"revision": "0" * 40}))
    with pytest.raises(InputError, match=r'needs torch and transformers.*"\.\[pretrained\]"$'):
        language_model.Settings(**GPT2).fetch()


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        ({"task": "alphabet"}, "needs the task `in-context`"),
        ({"learner": "lstm"}, "needs `{kind: language-model"),
        ({"keep": "items"}, "nothing to keep"),
        ({"task": {"kind": "in-context", "prompts": 5}}, "Make `prompts` even"),
        ({"task": {"kind": "in-context", "train_size": 5}}, "set `shots`"),
    ],
)
def test_what_cannot_work_is_refused_before_any_job(experiment, message):
    with pytest.raises(InputError, match=message):
        plan(**experiment)


@pytest.mark.parametrize(("shots", "message"), [(5, "reads 32 tokens"), (7, "has 14 tokens of")])
def test_a_prompt_that_the_model_cannot_take_is_refused(folder, shots, message):
    dataset, fitted = prompted(language_model.Settings(model=str(folder)), shots=shots)
    with pytest.raises(InputError, match=message):
        fitted.trial(dataset)


@pytest.mark.parametrize(
    ("saved", "message"), [("BertForMaskedLM", "is not causal"), ("BertModel", "has no weights")]
)
def test_a_model_that_looks_ahead_or_lacks_its_head_is_refused(tmp_path, saved, message):
    transformers = pytest.importorskip("transformers")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(TOKENS), initializer_range=0.5, **sizes)
    getattr(transformers, saved)(config).save_pretrained(tmp_path)
    save_tokenizer(tmp_path)
    with pytest.raises(InputError, match=message):
        prompted(language_model.Settings(model=str(tmp_path)))
