"""The files that each rule writes, relative to the results folder.

The rules spell them out for their readers, and the workflow refuses to load if the two differ.
"""

TABLE_FORMATS = ("csv", "md", "tex")
FIGURE_FORMATS = ("pdf", "png")


def _each(stems: str, formats: tuple[str, ...]) -> list[str]:
    return [f"{stem}.{suffix}" for stem in stems.split() for suffix in formats]


OUTPUTS: dict[str, list[str]] = {
    "fetch_mnist": [
        f"{{name}}/{split}-{part}-ubyte.gz"
        for split in ("train", "t10k")
        for part in ("images-idx3", "labels-idx1")
    ],
    "train_cnn": ["cnn/{name}.h5"],
    "encode_images": ["cnn/{name}_softmax_train.h5", "cnn/{name}_softmax_test.h5"],
    "make_datasets": ["datasets/{name}.h5"],
    "train_cells": ["trials/batches/{name}.txt"],
    "collect_results": [
        "{name}/experiment.json",
        *_each("{name}/ratings {name}/accuracy {name}/measures {name}/losses", ("csv",)),
    ],
    "test_experiment": [
        *_each("{name}/summary {name}/tests", TABLE_FORMATS),
        "{name}/findings.txt",
    ],
    "describe_methods": ["{name}/methods.md"],
    "plot_experiment": _each(
        "{name}/ratings {name}/losses {name}/accuracy {name}/accuracy_by_epoch", FIGURE_FORMATS
    ),
    "apply_theorems": _each("{name}/theory", TABLE_FORMATS),
    "check_theorems": _each("tables/{name}", TABLE_FORMATS),
    "draw_figure": _each("figures/{name}", FIGURE_FORMATS),
    "write_page": ["{name}.html"],
    "export_accuracy": ["record/{name}_accuracy.csv"],
    "write_record": [
        "{name}/README.md",
        *_each("{name}/ratings {name}/stages", ("csv",)),
    ],
    "write_table": _each("tables/{name}", TABLE_FORMATS),
}
