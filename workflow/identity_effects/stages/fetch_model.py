"""Downloads a pretrained model, so that the jobs which run it need no network."""

from identity_effects.engine.assignment import Assignment
from identity_effects.readers.models.whole import WholeModel
from identity_effects.store import storage


def run(job: Assignment) -> None:
    model = WholeModel(**job.settings, folder=job.unkeyed["folder"])
    model.fetch()
    storage.write_text(job.outputs[0], f"{model.cite(job.settings)}\n")
