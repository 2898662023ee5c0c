"""Trains the CNN up to a snapshot, from the latest state that is stored."""

import shutil
import sys
from pathlib import Path

from identity_effects.cnn.recipe import Recipe
from identity_effects.engine.assignment import Assignment
from identity_effects.errors import DamagedFileError
from identity_effects.files import storage
from identity_effects.files.images.sets import read_images
from identity_effects.training.devices import started_on_best_device


def run(job: Assignment) -> None:
    [snapshot] = job.outputs
    epoch = job.settings["epoch"]
    # Snakemake deletes the output of a job that it did not see finish. This copy outlives that.
    kept = snapshot.parent / ".kept" / snapshot.name
    start, start_epoch = _latest_state(kept.parent, epoch)
    if start_epoch < epoch:
        images = read_images(Path(job.unkeyed["images"] or job.inputs["mnist"]))
        with started_on_best_device(job.threads):
            from identity_effects.cnn.training import train

            train(
                images,
                Recipe(**job.settings["recipe"]),
                seed=job.settings["seed"],
                withheld=tuple(job.settings["withheld"]),
                until_epoch=epoch,
                start=start,
                checkpoint=kept.with_name(f"towards_{epoch}.h5"),
                output=kept,
                code=job.code,
                label=f"CNN from epoch {start_epoch} to {epoch}",
                before_saving=job.confirm_unchanged,
            )
        start = kept
    assert start is not None
    with storage.replacing(snapshot) as temporary:
        shutil.copyfile(start, temporary)


def _latest_state(folder: Path, limit: int) -> tuple[Path | None, int]:
    """The intact snapshot or checkpoint of this run with the most epochs, up to `limit`."""
    epochs: dict[Path | None, int] = {None: 0}
    for path in sorted([*folder.glob("[!.]*.h5"), *folder.parent.glob("epoch_*[0-9].h5")]):
        try:
            epochs[path] = len(storage.load(path, "cnn snapshot").arrays["history/train_loss"])
        except DamagedFileError:
            print(f"{path} is damaged, and is not used.", file=sys.stderr)
        except FileNotFoundError:  # another job's checkpoint, just finished with
            continue
    usable = [(path, epoch) for path, epoch in epochs.items() if epoch <= limit]
    return max(usable, key=lambda state: state[1])
