rule draw_figure:
    """Draw one of the named figures."""
    input:
        plan.upstream("draw_figure"),
        assignment=plan.assignment("draw_figure"),
    output:
        report(
            plan.outputs("draw_figure", ".png"),
            caption="../report/product.rst",
            category=plan.about("draw_figure", "category"),
            subcategory="Figures",
        ),
        plan.outputs("draw_figure", ".pdf"),
    log:
        plan.log("draw_figure"),
    wildcard_constraints:
        name=plan.names("draw_figure"),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=plan.minutes("draw_figure"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("draw_figure"),
        code=plan.about("draw_figure", "code"),
        caption=plan.about("draw_figure", "caption"),
    shell:
        LAUNCH


rule write_table:
    """Write one of the named tables as CSV, Markdown and LaTeX."""
    input:
        plan.upstream("write_table"),
        assignment=plan.assignment("write_table"),
    output:
        report(
            plan.outputs("write_table", ".csv"),
            caption="../report/product.rst",
            category=plan.about("write_table", "category"),
            subcategory="Tables",
        ),
        plan.outputs("write_table", ".md", ".tex"),
    log:
        plan.log("write_table"),
    wildcard_constraints:
        name=plan.names("write_table"),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=plan.minutes("write_table"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("write_table"),
        code=plan.about("write_table", "code"),
        caption=plan.about("write_table", "caption"),
    shell:
        LAUNCH
