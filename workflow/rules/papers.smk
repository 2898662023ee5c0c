stage = bridge.stage("draw_figure")


rule draw_figure:
    """Draw one of the named figures."""
    input:
        experiments=stage.reads("collect_results"),
        coverage=stage.reads("apply_theorems"),
        mnist=stage.reads("fetch_mnist"),
        snapshots=stage.reads("train_cnn"),
        softmax=stage.reads("encode_images"),
        recorded=stage.reads("take_from_record"),
    output:
        png=report(
            RESULTS / "figures/{name}.png",
            caption="../report/product.rst",
            category=stage.category,
            subcategory="Figures",
        ),
        pdf=RESULTS / "figures/{name}.pdf",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        launch=stage.launch,
        caption=stage.caption,
    shell:
        RUN_STAGE


stage = bridge.stage("write_table")


rule write_table:
    """Write one of the named tables as CSV, Markdown and LaTeX."""
    input:
        experiments=stage.reads("collect_results"),
        coverage=stage.reads("apply_theorems"),
        tables=stage.reads("write_table"),
        checks=stage.reads("check_theorems"),
        snapshots=stage.reads("train_cnn"),
        recorded=stage.reads("take_from_record"),
    output:
        csv=report(
            RESULTS / "tables/{name}.csv",
            caption="../report/product.rst",
            category=stage.category,
            subcategory="Tables",
        ),
        markdown=RESULTS / "tables/{name}.md",
        latex=RESULTS / "tables/{name}.tex",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
    params:
        launch=stage.launch,
        caption=stage.caption,
    shell:
        RUN_STAGE
