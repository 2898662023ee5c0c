rule apply_theorems:
    """Say which theorem covers each cell of an experiment."""
    input:
        plan.upstream("apply_theorems"),
        assignment=plan.assignment("apply_theorems"),
    output:
        report(
            plan.outputs("apply_theorems", ".csv"),
            caption="../report/product.rst",
            category=plan.about("apply_theorems", "category"),
            subcategory="{name}",
        ),
        plan.outputs("apply_theorems", ".md", ".tex"),
    log:
        plan.log("apply_theorems"),
    wildcard_constraints:
        name=plan.names("apply_theorems"),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=plan.minutes("apply_theorems"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("apply_theorems"),
        code=plan.about("apply_theorems", "code"),
        caption=plan.about("apply_theorems", "caption"),
    shell:
        LAUNCH


rule check_theorems:
    """Check the theorems on convex models, and by coupled runs of the trainer."""
    input:
        plan.upstream("check_theorems"),
        assignment=plan.assignment("check_theorems"),
    output:
        report(
            plan.outputs("check_theorems", ".csv"),
            caption="../report/product.rst",
            category=plan.about("check_theorems", "category"),
            subcategory="Tables",
        ),
        plan.outputs("check_theorems", ".md", ".tex"),
    log:
        plan.log("check_theorems"),
    wildcard_constraints:
        name=plan.names("check_theorems"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=plan.megabytes(2000),
        runtime=plan.minutes("check_theorems"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("check_theorems"),
        code=plan.about("check_theorems", "code"),
        caption=plan.about("check_theorems", "caption"),
    shell:
        LAUNCH
