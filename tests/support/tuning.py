"""Tuning specs, made short enough for a test."""

import tomlkit


def limited(spec, trials):
    written = tomlkit.parse(spec.read_text())
    written["max_trials"] = trials
    spec.write_text(tomlkit.dumps(written))
    return spec
