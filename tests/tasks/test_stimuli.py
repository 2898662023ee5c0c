import numpy as np
import openpyxl
import pytest

from identity_effects.api import make_task
from identity_effects.config.loading import load_config
from identity_effects.errors import InputError
from identity_effects.locations import PROJECT
from identity_effects.planning.plan import make_plan
from identity_effects.tasks.common.objectives import Choice, NextItem, YesOrNo

HEADER = "split,sequence,label\n"
TRAIN = "train,ga ga,1\ntrain,ga ti,0\ntrain,ti ti,1\n"
VALIDATION = "validation,li li,1\nvalidation,li ga,0\n"
TEST = "test,wo wo,1\ntest,wo fé,0\n"
CLEAN = HEADER + TRAIN + VALIDATION + TEST
EXPECTED = {
    "train": [("ga ga", 1), ("ga ti", 0), ("ti ti", 1)],
    "test": [("wo wo", 1), ("wo fé", 0)],
    "validation": [("li li", 1), ("li ga", 0)],
}


@pytest.fixture
def read(tmp_path):
    def dataset(text, encoding=None, codec="utf-8", **settings):
        (tmp_path / "list.csv").write_text(text, encoding=codec)
        task = {"kind": "stimuli", "file": str(tmp_path / "list.csv"), **settings}
        return make_task(task, encoding, trials=1).datasets[0]

    return dataset


def listing(dataset, groups=None):
    return {
        name: list(zip(map(" ".join, dataset.symbols[own.items]), own.labels, strict=True))
        for name, own in (groups or dataset.splits).items()
    }


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN, {}),
        (CLEAN.replace(",", ";").replace("\n", "\r\n"), {"codec": "cp1252"}),
        (CLEAN.replace(",", "\t").replace("é", "e\u0301"), {"codec": "utf-16"}),
        ("My list\n\n" + HEADER + TRAIN + "# a note, too\n" + HEADER + VALIDATION + TEST, {}),
        ("#train,a b,0\n" + CLEAN + "#test,a b,1\n", {}),
        (CLEAN.replace(",1", ",TRUE").replace(",0", ",Ill-formed"), {}),
        (CLEAN.replace(",1", ",1.00E+00").replace(",0", ",−1"), {}),
        (CLEAN.replace(",1", ",AA").replace(",0", ",AB"), {"positive": "aa"}),
        (CLEAN.replace(" ", " - "), {"separator": "-"}),
        (CLEAN.replace(" ", "\u00a0 "), {}),
        (
            "Phase,Stimulus,Class,Notes\n"
            + TRAIN.replace("train", "Familiarization")
            + TEST.replace("test", "Test set")
            + VALIDATION.replace("validation", "DEV"),
            {},
        ),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, text, options):
    dataset = read(text, **options)
    assert listing(dataset) == EXPECTED
    assert dataset.objective == YesOrNo()
    assert dataset.probe_labels == {"well formed": 1, "ill formed": 0}


def test_a_sheet_of_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet("words")
    sheet.append([None, "Label", "Item", "Sequence", "Split"])
    for split, rows in EXPECTED.items():
        for number, (text, label) in enumerate(rows):
            sheet.append([None, bool(label), number, text, split])
    book.save(tmp_path / "list.xlsx")
    task = {"kind": "stimuli", "file": str(tmp_path / "list.xlsx"), "sheet": "words"}
    assert listing(make_task(task, trials=1).datasets[0]) == EXPECTED


def test_characters_as_symbols_keep_their_accents(read):
    dataset = read(HEADER + "train,ɛ̃a,1\ntest,bb,1\ntest,bc,0", separator="none")
    assert list(dataset.symbols) == ["ɛ̃", "a", "b", "c"]


@pytest.mark.parametrize("label", ["1", "", "NA"])
def test_positive_examples_alone_are_learned_by_prediction(read, label):
    dataset = read(f"{HEADER}train,ga ga,{label}\ntrain,ti ti,{label}\n{TEST}")
    assert dataset.objective == NextItem()
    assert dataset.shape == (1, 4, 4)


def test_more_than_two_labels_are_a_choice(read):
    rows = "{0},a b a,ABA\n{0},a b b,abb\n{0},a a b,AAB\n"
    dataset = read(HEADER + rows.format("train") + rows.format("test").lower())
    assert dataset.objective == Choice(3)
    assert list(dataset.train.labels) == list(dataset.tests["test"].labels) == [1, 2, 0]


def test_conditions_are_probes_with_one_label_each(read):
    test = "test,a a,1,near\ntest,a b,0,Near\ntest,c d,0,far\ntest,d c,0,far\ntest,c c,1\n"
    dataset = read("split,sequence,label,condition\n" + TRAIN + test)
    assert listing(dataset, dataset.probes) == {
        "near, well formed": [("a a", 1)],
        "near, ill formed": [("a b", 0)],
        "far": [("c d", 0), ("d c", 0)],
        "well formed": [("c c", 1)],
    }


@pytest.mark.parametrize("kind", ["gaussian", "one-hot", "haar", "distributed", "file"])
def test_editing_the_test_rows_changes_no_other_input(read, tmp_path, kind):
    symbols = ["x"] * 7 + ["ga", "ti", "li", "wo", "fé", "y", "z"] * 3
    np.savez(tmp_path / "codes.npz", symbols=symbols, vectors=np.eye(len(symbols)))
    encoding = {"file": str(tmp_path / "codes.npz")}
    if kind != "file":
        encoding = {"kind": kind, "dimension": 9}
    before = read(CLEAN, encoding, train_size=2)
    edited = HEADER + "test,x y,0\ntest,z z,1\ntest,ti x,0\n" + TRAIN + VALIDATION
    after = read(edited, encoding, train_size=2)
    assert len(before.train) == 2
    for split in ("train", "validation"):
        inputs = [own.codebook[own.splits[split].items] for own in (before, after)]
        assert np.array_equal(*inputs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("split,sequence\n" + TRAIN, "no column is called `label`"),
        ("split,word,text,label\n", "row 1: 'word' and 'text' could both be the sequence"),
        (CLEAN + "tset,a b,0", "row 9: the split is 'tset'"),
        (CLEAN + "#REF!,a b,0", "row 9: the split is '#REF!'"),
        (TRAIN + CLEAN, "row 1: this stimulus stands above the header, which is row 4"),
        ("item,split,label\na a,train,1\n#a b,train,0", "row 3: .* a note or a stimulus"),
        ("item,split,label\n# a,train,1\n# b,tset,0", "row 3: the split is 'tset'"),
        (CLEAN + ",a b,0", "row 9: the split is ''"),
        (CLEAN + "test,a b c,0", "row 9: 'a b c' has length 3, and row 2 has length 2"),
        (CLEAN + "test,a,b,0", "row 9: '0' stands under no heading"),
        (CLEAN + "test,a b", "row 9: the label is missing"),
        (CLEAN + "train,a b,#N/A", "row 9: the label is missing"),
        (CLEAN.replace(",1", ",yes") + "train,a a,yse", "row 9: the label 'yse' says neither"),
        (CLEAN + "train,a a,11", "no test row is labelled '11'"),
        (CLEAN.replace(" ", ""), "row 2: 'gaga' has fewer than 2 symbols.*`separator`"),
        (HEADER + "train," + "a " * 33 + ",1", "33 symbols, and the limit is 32"),
        (HEADER + TRAIN, "no row has the split test"),
        (HEADER + TRAIN + "test,a a,1", "no test row is labelled ill formed"),
        (HEADER + "train,a b,0\n" + TEST, "no train row is labelled well formed"),
        (CLEAN + "".join(f"test,{n} x,0\n" for n in range(2000)), "the limit is 2,000"),
    ],
    ids=lambda own: own[-25:],
)
def test_a_fault_is_named_with_its_file_and_row(read, text, message):
    with pytest.raises(InputError, match=f"list.csv.*{message}"):
        read(text)


def test_the_job_watches_the_list_and_select_needs_its_validation_rows(tmp_path):
    study, file = tmp_path / "study.yaml", tmp_path / "list.csv"
    study.write_text("experiments: {a: {task: {kind: stimuli, file: list.csv}, select: epochs}}")
    file.write_text(CLEAN, encoding="utf-8")
    jobs = make_plan(load_config([study], {"papers": False})).jobs.values()
    assert [job.user_files for job in jobs if job.rule == "make_datasets"] == [(file,)]
    file.write_text(HEADER + TRAIN + TEST, encoding="utf-8")
    with pytest.raises(InputError, match=r"Add rows with the split validation to list\.csv"):
        load_config([study], {"papers": False})


@pytest.mark.parametrize("experiment", [1, 2])
@pytest.mark.parametrize(("rule", "repeated"), [("aba", 0), ("abb", 1)])
def test_marcus_words_follow_their_rule_and_test_syllables_are_new(experiment, rule, repeated):
    folder = PROJECT / "config/examples/marcus"
    task = {"kind": "stimuli", "file": str(folder / f"{rule}_{experiment}.csv")}
    encoding = {"file": str(folder / f"features_{experiment}.csv")}
    dataset = make_task(task, encoding, trials=1).datasets[0]
    assert [len(own) for own in dataset.splits.values()] == [16, 4]
    for own in dataset.splits.values():
        assert list(own.labels) == list(own.items[:, repeated] == own.items[:, 2])
    assert not set(dataset.train.items.flat) & set(dataset.tests["test"].items.flat)
    assert dataset.probe_labels == {"consistent": 1, "inconsistent": 0}
