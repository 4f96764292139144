"""Reads a checkpoint's JSON files, with errors that name the file and the field."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from harness import HarnessError


def read_json(path: Path, shape: Any = dict[str, Any]) -> Any:
    if not path.is_file():
        raise HarnessError(f"the checkpoint has no {path.name}")
    try:
        return TypeAdapter(shape).validate_python(json.loads(path.read_bytes()))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "its top level"
        raise HarnessError(f"{path.name} is wrong at {place}: {fault['msg']}") from error
    except ValueError as error:
        raise HarnessError(f"{path.name} is not valid JSON: {error}") from error
