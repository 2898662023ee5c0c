rule make_datasets:
    """Store a task's data sets in one encoding, for a range of trials."""
    input:
        softmax=job.reads("encode_images"),
    output:
        datasets=RESULTS / "datasets/{name}.h5",
    priority: 50
    localrule: True
    resources:
        mem_mb=1000,
    params:
        task=job.setting("task"),
        encoding=job.setting("encoding"),
        seed=job.setting("seed"),
        trials=job.setting("trials"),
    shell:
        RUN_STAGE


rule train_cells:
    """Train one large cell, or several small ones, for a range of trials."""
    input:
        datasets=job.reads("make_datasets"),
    output:
        # It lists the files trials/<cell>/<range>.h5. As outputs, a rerun would delete them.
        index=RESULTS / "trials/batches/{name}.txt",
    priority: job.longest_first(below=50)
    params:
        cells=job.setting("cells"),
        trials=job.setting("trials"),
    shell:
        RUN_STAGE
