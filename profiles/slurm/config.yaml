# docs/clusters.md says how to name an account and a partition.
__use_yte__: true
__definitions__:
  # The executor asks sacct wherever it is installed, and without accounting never gets an answer.
  - |
    import os, re, subprocess, sys

    def status_command():
        settings = subprocess.getoutput("scontrol show config")
        if not re.search(r"^AccountingStorageType *= (\(null\)|\S*/none)", settings, re.MULTILINE):
            return None
        os.environ["SQUEUE_ALL"] = "1"  # hidden partitions too
        age = re.search(r"^MinJobAge *= (\d+)", settings, re.MULTILINE)
        if age and int(age[1]) < 200:  # polls are up to three minutes apart
            print(
                f"Warning: this cluster keeps no accounts, and its MinJobAge is {age[1]} s. The run "
                "may wait for ever for a job that has ended. Ask for a MinJobAge of 300 s.",
                file=sys.stderr,
            )
        return "squeue"
executor: slurm
slurm-status-command: ?status_command()
jobs: 100
# Downloads, data sets, tables and figures stay on the submit host.
local-cores: 2
set-threads:
  train_cnn: 8
# A retry continues from the last saved epoch or trial, with more time and memory.
retries: 2
keep-going: true
latency-wait: 60
