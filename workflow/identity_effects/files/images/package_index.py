"""Download one published file from the package index that pip is configured to use."""

import ast
import os
import subprocess
import sys

import requests
from pypi_simple import PYPI_SIMPLE_ENDPOINT, NoSuchProjectError, PyPISimple

TIMEOUT_SECONDS = 60
_OPTIONS = ("index-url", "extra-index-url", "no-index", "cert", "client-cert", "proxy")


def pip_options() -> dict[str, str]:
    """The options that `pip install` would take from its files and from the environment."""
    command = [sys.executable, "-m", "pip", "config", "list"]
    # Without pip the listing is empty, and the environment alone decides.
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    listed = dict(line.split("=", 1) for line in listing.splitlines() if "=" in line)
    options = {}
    for option in _OPTIONS:
        for section in ("global", "install"):
            if value := listed.get(f"{section}.{option}"):
                options[option] = ast.literal_eval(value)
        if value := os.environ.get(f"PIP_{option.upper().replace('-', '_')}"):
            options[option] = value
    return options


def open_session(options: dict[str, str]) -> requests.Session:
    """A session with pip's certificates and proxy."""
    session = requests.Session()
    session.verify = options.get("cert", True)
    session.cert = options.get("client-cert")
    if proxy := options.get("proxy"):
        session.proxies = {"http": proxy, "https": proxy}
    return session


def index_urls(options: dict[str, str]) -> list[str]:
    if options.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        return []
    urls = [options.get("index-url", PYPI_SIMPLE_ENDPOINT)]
    urls += options.get("extra-index-url", "").split()
    return [url for url in urls if url.startswith(("http://", "https://"))]


def find_file(session: requests.Session, index: str, project: str, filename: str) -> str:
    """The address of a project's file. Raises OSError if the index does not list it."""
    try:
        page = PyPISimple(index, session=session).get_project_page(project, TIMEOUT_SECONDS)
    except (NoSuchProjectError, ValueError) as error:
        raise FileNotFoundError(f"no readable page for {project}") from error
    for package in page.packages:
        if package.filename == filename:
            return package.url
    raise FileNotFoundError(f"{filename} is not listed")
