"""Runs the product as its users do."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pandas as pd

from harness import LoadContext
from harness.registry import load_registry
from harness.selection import ModelOptions, select_models

ROOT = Path(__file__).parents[2]
HARNESS = [sys.executable, "-m", "harness"]


def environment(**variables):
    return {**os.environ, **{name: str(value) for name, value in variables.items()}}


def cli(*arguments, **variables):
    command = [*HARNESS, *map(str, arguments)]
    return subprocess.run(command, env=environment(**variables), capture_output=True, text=True)


def read_csv(path):
    return pd.read_csv(path, keep_default_na=False)


def measured_models(out="results"):
    return set(read_csv(Path(out, "scores.csv")).query("source == 'measured'")["model"])


def page(out="results"):
    return Path(out, "README.md").read_text(encoding="utf-8")


def model_named(name, **options):
    return select_models(load_registry(print), name, ModelOptions(**options))[0][0].item


def load(name, folder=None, **options):
    """The named model's encoder, from its own weights or from those in `folder`."""
    model = model_named(name, **options)
    return model.load(LoadContext(folder or model.weights.locate().fetch(None), "cpu", 0))


def write_plugin(module, source, entry_point=None):
    """Lays out an installed distribution in ./site, and returns that folder."""
    site = Path("site").resolve()
    info = site / f"{module}-1.0.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[harness]\n{entry_point or module} = {module}\n")
    preamble = "from harness import *\nfrom support.encoders import *\n"
    (site / f"{module}.py").write_text(preamble + textwrap.dedent(source))
    return os.pathsep.join([str(site), str(ROOT / "tests")])
