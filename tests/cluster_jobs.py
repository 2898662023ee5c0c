"""Calls the generic profile's scripts as Snakemake does."""

import json
import subprocess

from project import ROOT

PROFILE = ROOT / "profiles" / "cluster-generic"


def call(script, *arguments, cwd):
    return subprocess.check_output([PROFILE / script, *arguments], cwd=cwd, text=True).strip()


def submit(command, cwd, threads=8, mem_mb=900, gpu=0):
    resources = {"mem_mb": mem_mb, "runtime": 125, "gpu": gpu}
    job = {"rule": "train_cnn", "threads": threads, "resources": resources}
    script = cwd / "job.sh"
    script.write_text(f"#!/bin/sh\n# properties = {json.dumps(job)}\n{command}\n")
    script.chmod(0o755)
    return call("submit.sh", script, cwd=cwd)
