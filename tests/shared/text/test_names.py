import pytest

from signalforge_shared.text import names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Orbix fired Mara Voss on Friday.", ["Orbix", "Mara Voss"]),
        ("Employees say GPT-4 runs on Android 14.", ["GPT-4", "Android 14"]),
        ("The iPhone is Orbix's rival.", ["iPhone", "Orbix"]),
        ("Orbix Fires Chief After Board Vote", ["Orbix"]),
        ("市長林大同今天參觀Orbix，並推薦《海的那邊》。", ["林大同", "Orbix", "海的那邊"]),
    ],
)
def test_names_are_found_whole(text, expected):
    assert [name.text for name in names.find(text)] == expected
