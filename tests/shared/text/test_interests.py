"""Whether a headline names an interest."""

import pytest

from signalforge_shared.config.settings import Interest
from signalforge_shared.text import interests


@pytest.mark.parametrize(
    ("topic", "named", "unnamed"),
    [
        ("C++", "A new C++ standard is out", "Vitamin C helps"),
        ("US politics", "Politics in the US heats up", "Politics in France worries us"),
        ("IT security", "Security budgets grow in IT", "Security guard denies it"),
        ("the open-source movement", "Open source movements split", "Source of the movement"),
        ("electric cars", "Orbix shows an electric car", "Electric bills rise"),
        ("半導體", "半導體出口創新高", "導遊罷工"),
    ],
)
def test_each_word_of_a_topic_must_be_there(topic, named, unnamed):
    assert interests.matches(Interest(topic=topic), named)
    assert not interests.matches(Interest(topic=topic), unnamed)
    assert interests.has_topic(named, topic) and not interests.has_topic(unnamed, topic)
