rule apply_theorems:
    """Say which theorem covers each cell of an experiment."""
    input:
        experiment=job.reads("collect_results"),
        datasets=job.reads("make_datasets"),
    output:
        csv=report(
            RESULTS / "{name}/theory.csv",
            caption="../report/product.rst",
            category=job.about("category"),
            subcategory="{name}",
        ),
        markdown=RESULTS / "{name}/theory.md",
        latex=RESULTS / "{name}/theory.tex",
    localrule: True
    resources:
        mem_mb=1000,
    params:
        note=job.setting("note"),
        caption=job.about("caption"),
    shell:
        RUN_STAGE


rule check_theorems:
    """Check the theorems on convex models, and by coupled runs of the trainer."""
    output:
        csv=report(
            RESULTS / "tables/{name}.csv",
            caption="../report/product.rst",
            category=job.about("category"),
            subcategory="Tables",
        ),
        markdown=RESULTS / "tables/{name}.md",
        latex=RESULTS / "tables/{name}.tex",
    params:
        seed=job.setting("seed"),
        caption=job.about("caption"),
    shell:
        RUN_STAGE
