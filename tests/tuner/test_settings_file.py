"""Setting one value changes no other byte."""

import pytest

from signalforge_lab.tuner.proposers.settings_file import SettingsFile
from signalforge_shared.errors import BadInputError


@pytest.mark.parametrize(
    ("name", "around", "key", "old", "value", "new"),
    [
        ("a.toml", "[x]\nk = @  # mine\n", "x.k", "1", 2.5, "2.5"),
        ("a.json", '{"é": [1,2],\n\t"x" : {"k":@}}\n', "x.k", "1.50", True, "true"),
        ("a.json", '[{}, {"k": [0, @ ]}]', "1.k.1", '"a"', "é", '"é"'),
        ("a.yaml", "# é\nx:\n    k:   @  # mine\nk: 7\n", "x.k", "1e-3", 1e-5, "1.0e-05"),
        ("a.yml", "x: [{k: @}, 2]\nwho: !Ref me\n", "x.0.k", "fast", "no", '"no"'),
        ("a.yml", "k: &shared @\nother: *shared\n", "k", "'a'", "it's", "'it''s'"),
        ("a.py", "É = 'é'; K: float = @  # mine\nprint(K)\n", "K", "-0.5", 2.0, "2.0"),
        (
            "a.py",
            "class C:\n    K = {\n        'n': @,\n    }\n",
            "C.K.n",
            "10_000",
            25000,
            "25_000",
        ),
        ("a.py", "K = 1\nK = dict(mode=@)\ndef f():\n    K = 2\n", "K.mode", "'a'", "b", "'b'"),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_value_changes(name, around, key, old, value, new, mark, newline):
    def saved(written):
        return (mark + around.replace("@", written).replace("\n", newline)).encode()

    file = SettingsFile(name, saved(old))
    assert file.get(key) != value
    file.set(key, value)
    assert (file.content(), file.get(key)) == (saved(new), value)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.py", "K = 2 * N", "not a number"),
        ("a.yaml", "a: &a 1\nK: *a", "not a number"),
        ("a.yaml", "K: |\n  text", "not a number"),
        ("a.yaml", "k: 1", "no such setting"),
        ("a.py", "K = (", "Cannot read"),
        ("a.ini", "K = 1", "only in a TOML"),
    ],
)
def test_what_cannot_be_set_is_said(name, text, said):
    with pytest.raises(BadInputError, match=said):
        SettingsFile(name, text.encode()).get("K")
