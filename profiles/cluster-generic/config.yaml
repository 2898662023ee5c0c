# For PBS, SGE and LSF. scheduler.py holds the commands, and docs/clusters.md the options.
__use_yte__: true
__definitions__:
  # Snakemake would hand this folder's path to a shell unquoted, and only its parser knows the path.
  - |
    import inspect, os, shlex, time

    def script(name):
        scopes = (caller.frame.f_locals for caller in inspect.stack(0))
        folder = next(scope["profile_dir"] for scope in scopes if "profile_dir" in scope)
        return shlex.quote(str(folder.absolute() / name))

    run = f"IDENTITY_EFFECTS_RUN={os.getpid()}_{time.time_ns()}"
    submit = f"{run} " + script("submit.sh").replace("{", "{{").replace("}", "}}")
executor: cluster-generic
cluster-generic-submit-cmd: ?submit
cluster-generic-status-cmd: ?script("status.sh")
cluster-generic-cancel-cmd: cancel.sh
cluster-generic-cancel-nargs: 100
max-status-checks-per-second: 1
jobs: 100
# Downloads, data sets, tables and figures stay on the submit host.
local-cores: 2
set-threads:
  train_cnn: 8
# A retry continues from the last saved epoch or trial, with more time and memory.
retries: 2
keep-going: true
latency-wait: 60
