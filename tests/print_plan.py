"""Prints the jobs that the project in this folder plans: `python -m print_plan [STUDY]`."""

import json
import sys
from pathlib import Path

sys.path.insert(0, "workflow")

from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan

jobs = make_plan(load_config(list(map(Path, sys.argv[1:])))).jobs.values()
fields = ("rule", "name", "key", "unkeyed")
print(json.dumps([{field: getattr(job, field) for field in fields} for job in jobs]))
