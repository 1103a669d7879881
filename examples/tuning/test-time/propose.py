"""Cuts each of the suite's efforts to a quarter, in turn."""

import os
import tomllib
from pathlib import Path

file = Path("effort.toml")
text = file.read_text()
efforts = list(tomllib.loads(text).items())
name, effort = efforts[(int(os.environ["SIGNALFORGE_TUNE_TRIAL"]) - 1) % len(efforts)]
less = max(1, effort // 4)
file.write_text(text.replace(f"{name} = {effort}", f"{name} = {less}"))
print(f"{name} = {less}")
