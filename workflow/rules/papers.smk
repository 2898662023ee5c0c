rule draw_figure:
    """Draw one of the named figures."""
    input:
        experiments=job.reads("collect_results"),
        coverage=job.reads("apply_theorems"),
        mnist=job.reads("fetch_mnist"),
        snapshots=job.reads("train_cnn"),
        softmax=job.reads("encode_images"),
    output:
        png=report(
            RESULTS / "figures/{name}.png",
            caption="../report/product.rst",
            category=job.about("category"),
            subcategory="Figures",
        ),
        pdf=RESULTS / "figures/{name}.pdf",
    localrule: True
    resources:
        mem_mb=1000,
    params:
        function=job.setting("function"),
        options=job.setting("options"),
        note=job.setting("note"),
        caption=job.about("caption"),
    shell:
        RUN_STAGE


rule write_table:
    """Write one of the named tables as CSV, Markdown and LaTeX."""
    input:
        experiments=job.reads("collect_results"),
        coverage=job.reads("apply_theorems"),
        checks=job.reads("check_theorems"),
        snapshots=job.reads("train_cnn"),
    output:
        csv=report(
            RESULTS / "tables/{name}.csv",
            caption="../report/product.rst",
            category=job.about("category"),
            subcategory="Tables",
        ),
        markdown=RESULTS / "tables/{name}.md",
        latex=RESULTS / "tables/{name}.tex",
    localrule: True
    resources:
        mem_mb=500,
    params:
        function=job.setting("function"),
        options=job.setting("options"),
        note=job.setting("note"),
        caption=job.about("caption"),
    shell:
        RUN_STAGE
