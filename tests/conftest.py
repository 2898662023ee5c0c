from collections import Counter

import pytest

from identity_effects.training.runtime import set_xla_flags

set_xla_flags()  # so that networks compile as in a job, whichever test imports TensorFlow first


@pytest.hookimpl(trylast=True)  # after -m has chosen
def pytest_collection_modifyitems(items):
    """The long files go first, so that the workers end together."""
    weights = Counter()
    for item in items:
        runs_workflow = item.get_closest_marker("integration") or "finished" in item.fixturenames
        weights[item.path] += 100 if runs_workflow else 1
    items.sort(key=lambda item: (-weights[item.path], item.path))
