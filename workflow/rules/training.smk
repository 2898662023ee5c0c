stage = bridge.stage("fetch_model")


rule fetch_model:
    """Download a pretrained model, once per user. Local, as nodes may be offline."""
    output:
        revision=RESULTS / "datasets/models/{name}.txt",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    priority: 100
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE


stage = bridge.stage("prepare_encoding")


rule prepare_encoding:
    """Store an encoding's costly vectors, once for all the cells that use them."""
    input:
        model=stage.reads("fetch_model"),
        mnist=stage.reads("fetch_mnist"),
    output:
        codes=RESULTS / "datasets/codes/{name}.h5",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    priority: 90
    conda:
        ENVIRONMENT
    resources:
        mem_mb=stage.mem_mb,
        runtime=stage.runtime,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE


stage = bridge.stage("make_datasets")


rule make_datasets:
    """Store a task's data sets in one encoding, for a range of trials."""
    input:
        softmax=stage.reads("encode_images"),
        codes=stage.reads("prepare_encoding"),
        recorded=stage.reads("take_from_record"),
    output:
        datasets=RESULTS / "datasets/{name}.h5",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    priority: 50
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE


stage = bridge.stage("train_cells")


rule train_cells:
    """Train one large cell, or several small ones, for a range of trials."""
    input:
        datasets=stage.reads("make_datasets"),
        model=stage.reads("fetch_model"),
    output:
        # It lists the files trials/<cell>/<range>.h5. As outputs, a rerun would delete them.
        index=RESULTS / "trials/batches/{name}.txt",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    priority: stage.longest_first(below=50)
    conda:
        ENVIRONMENT
    resources:
        gpu=stage.gpus,
        mem_mb=stage.mem_mb,
        runtime=stage.runtime,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE
