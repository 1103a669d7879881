"""Reads a spec, and explains everything that is wrong with it at once."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from signalforge_lab.tuner.spec import ProposerSpec, Spec
from signalforge_shared.config import mistakes
from signalforge_shared.config.loading import read_text
from signalforge_shared.errors import BadInputError

DEFAULT_NAME = "tune.toml"
NO_PROPOSER = ProposerSpec(command="-")

_ESSENTIALS = {
    "artifacts": 'there is nothing to change. Name the files: artifacts = ["params.toml"]',
    "measure": "there is no measurement. Give a command whose last line is the number: "
    'measure = "python score.py"',
    "direction": 'nothing says which way is better. Add direction = "max" or direction = "min"',
    "proposer": "nothing proposes changes. Add a [proposer] table with "
    'command = "python propose.py", or with a model or ranges',
}
# With these in place of what is missing, the rest of a spec can still be checked.
_STAND_INS = {"artifacts": "-", "measure": "-", "direction": "max", "proposer": NO_PROPOSER}


def spec_path(given: Path) -> Path:
    """Where the spec is. A spec that is a link belongs to the folder that holds the link."""
    path = given / DEFAULT_NAME if given.is_dir() else given
    return path.absolute().parent.resolve() / path.name


def load_spec(path: Path, *, needs_proposer: bool = True) -> Spec:
    if not path.exists():
        raise BadInputError(f"There is no spec at {path}. `signalforge tune init` writes one.")
    document = read_text(path)
    try:
        data = tomllib.loads(document)
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(f"{path} is not valid TOML: {error}.") from None

    problems = []
    if isinstance(proposer := data.get("proposer"), dict):
        for key in sorted(proposer.keys() & Spec.model_fields - ProposerSpec.model_fields.keys()):
            problems.append(
                f"{path.name}: move {key} above [proposer], or it is part of that table."
            )
            data[key] = proposer.pop(key)
    for key, remedy in _ESSENTIALS.items():
        if data.get(key) in (None, "", [], {}):
            data[key] = _STAND_INS[key]
            if needs_proposer or key != "proposer":
                problems.append(f"{path.name}: `{key}` is missing, so {remedy}.")
    try:
        spec = Spec.model_validate(data)
    except ValidationError as error:
        problems.append(mistakes.describe(error, Spec, data, path.name, document))
    if problems:
        raise BadInputError("\n".join([f"Cannot tune with {path}.", *problems]))
    return spec
