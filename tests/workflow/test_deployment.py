"""The workflow as a module, under conda, and as an installed package."""

import ast
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from identity_effects.engine.fingerprints import package_sources
from identity_effects.foundation import registry
from identity_effects.locations import PACKAGE
from project import ROOT, copy_project, run
from tiny_project import LETTERS, PICTURES, jobs, write_study


def execute(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def write_host(project, alpha, extra=""):
    (project.root / "host.smk").write_text(
        "import yaml\n"
        "module identity:\n"
        '    snakefile: "workflow/Snakefile"\n'
        f'    config: yaml.safe_load(open("study.yaml")) | {{"statistics": {{"alpha": {alpha}}}}}\n'
        f"    {extra}\n"
        "use rule * from identity as identity_*\n"
        "rule count_tests:\n"
        "    default_target: True\n"
        '    input: "results/letters/tests.csv"\n'
        '    output: "count.txt"\n'
        '    shell: "wc -l <{input} >{output}"\n'
    )
    return ["--snakefile", "host.smk", "--workflow-profile", "none", "--cores", "1"]


def test_as_a_module_it_reruns_only_what_is_stale(project):
    output = run("snakemake", *write_host(project, alpha=0.01), cwd=project.root)
    assert jobs(output) == ["identity_test_experiment letters"]
    assert int(project.text("count.txt")) == project.text("results/letters/tests.csv").count("\n")
    assert "Nothing to be done" in run("snakemake", *write_host(project, 0.01), cwd=project.root)


def test_a_modules_prefix_is_refused(fresh):
    arguments = write_host(fresh, 0.05, 'prefix: "elsewhere"')
    assert "takes no prefix" in run("snakemake", *arguments, cwd=fresh.root, succeeds=False)


def test_it_meets_the_catalogs_rules(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # for shfmt
    project = copy_project(tmp_path)
    assert "in a good condition" in run(
        "snakemake", "--lint", "-s", "workflow/Snakefile", cwd=project
    )
    run("snakefmt", "--check", "Snakefile", "workflow", cwd=ROOT)
    assert not (project / "results").exists()
    assert (ROOT / "config" / "README.md").is_file()
    usage = yaml.safe_load((ROOT / ".snakemake-workflow-catalog.yml").read_text())["usage"]
    assert usage["software-stack-deployment"]["conda"]


@pytest.mark.slow
def test_a_report_can_be_made(project):
    project.run("--report", "report.html")
    assert "ratings.png" in project.text("report.html")


def conda_pins():
    environment = yaml.safe_load((ROOT / "envs" / "environment.yaml").read_text())
    return environment["dependencies"][-1]["pip"]


def test_the_conda_environment_has_the_pinned_versions():
    lines = (ROOT / "envs" / "requirements.txt").read_text().splitlines()
    for_python_3_11 = [line.split()[0] for line in lines if line and ">= '3.12'" not in line]
    assert set(conda_pins()) <= set(for_python_3_11)


def test_the_conda_environment_has_all_that_a_job_imports():
    families = ("stages", "tasks", "encodings", "learners")
    modules = [registry.module_name(own, kind) for own in families for kind in registry.kinds(own)]
    products = [*PACKAGE.glob("figures/*.py"), *PACKAGE.glob("papers/*.py")]
    named = [f"{path.parent.name}.{path.stem}" for path in products]
    sources = [*package_sources(*modules, *named), PACKAGE / "stages" / "devices.py"]
    imported = set()
    for source in (path for path in sources if path.suffix == ".py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or own.name for own in node.names]
                imported |= {name.partition(".")[0] for name in names}
    distributions = metadata.packages_distributions()
    third_party = imported - {*sys.stdlib_module_names, "identity_effects"}
    needed = {distributions[name][0].lower().replace("_", "-") for name in third_party}
    assert {"tensorflow", "psutil"} <= needed <= {pin.partition("==")[0] for pin in conda_pins()}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda on PATH")
def test_conda_gives_the_same_ratings(fresh, finished):
    output = fresh.run("--sdm", "conda", "--printshellcmds")
    assert "Activating conda environment" in output and f"{sys.executable} -P" not in output
    for ratings in (LETTERS, PICTURES):
        assert fresh.text(ratings) == finished.text(ratings)
    assert fresh.stale() == []


@pytest.fixture
def repository(tmp_path):
    """A Git repository of the files as they are now."""
    folder = copy_project(tmp_path / "repository")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    execute("git", "init", cwd=folder)
    execute("git", "add", ".", cwd=folder)
    execute("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return folder


def wheel_from_sdist(repository):
    run("build", cwd=repository)
    return next((repository / "dist").glob("*.whl"))


def git_address(repository):
    return f"git+{repository.as_uri()}"


def installed_files(environment):
    files = (path for path in environment.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.is_file() and path.stat().st_mtime_ns for path in files}


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel_from_sdist, git_address])
def test_an_installed_package_runs_from_an_empty_folder(source, repository, finished, tmp_path):
    """QUICK_TARGETS, such as "figure_1 figure_5", narrows the quick reproduction."""
    environment, folder = tmp_path / "environment", tmp_path / "empty"
    python, command = environment / "bin" / "python", environment / "bin" / "identity-effects"
    run("venv", environment, cwd=tmp_path)
    requirement = source(repository)
    if uv := shutil.which("uv"):  # much faster, and pip is still the one to install this package
        execute(uv, "pip", "install", "-p", python, "-r", "pyproject.toml", cwd=repository)
    execute(python, "-m", "pip", "install", requirement, cwd=tmp_path)
    [carried] = environment.glob("lib/*/site-packages/identity_effects/_project")
    for name in execute("git", "ls-files", cwd=repository).splitlines():
        if re.match(r"Snakefile|config/|envs/|profiles/|workflow/(?!identity_effects)", name):
            assert os.access(carried / name, os.X_OK if name.endswith(".sh") else os.R_OK), name
    shutil.rmtree(repository)
    before = installed_files(environment)

    folder.mkdir()
    targets = os.environ.get("QUICK_TARGETS", "").split()
    execute(command, "reproduce", "--quick", *targets, cwd=folder)
    assert list(folder.glob("results/quick/figures/*.pdf"))
    rest = execute(command, "reproduce", "--quick", "--dry-run", cwd=folder)
    assert bool(jobs(rest)) == bool(targets)

    write_study(folder)
    execute(command, "run", "study.yaml", "--output", "out", cwd=folder)
    for ratings in (LETTERS, PICTURES):
        own = folder / "out" / Path(ratings).relative_to("results")
        assert own.read_text() == finished.text(ratings)
    assert installed_files(environment) == before
