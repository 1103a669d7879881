"""The shipped idea of a good read, on invented items that differ in one way each."""

import dataclasses

import numpy as np

from signalforge_curator.matching.index import Index
from signalforge_curator.selecting import good_reads
from tests.support.curating import known_of
from tests.support.items import make_item

TITLE = "What we learnt from a year of queues"
POSTED = "Comments URL: https://forum.example/1 Points: {}"


def lifts(*items, embedded=True):
    embedding = np.zeros(384, np.float32) if embedded else None
    made = [dataclasses.replace(p, embedding=embedding) for p in known_of(items).index.profiles]
    return good_reads.shipped().lifts(items, made, Index(made))


def test_a_blog_beats_a_news_page_of_the_same_title():
    blog = make_item(TITLE, publisher="a.example", url="https://blog.a.example/posts/queues")
    paper = make_item(TITLE, publisher="b.example", url="https://www.b.example/news/world/1/queues")
    of_blog, of_paper = lifts(blog, paper)
    assert of_blog > of_paper


def test_votes_lift_a_posted_link():
    liked, overlooked = lifts(*(make_item(TITLE, POSTED.format(points)) for points in (300, 3)))
    assert liked > overlooked


def test_an_item_with_no_embedding_is_as_good_as_the_usual_one():
    assert lifts(make_item(TITLE), embedded=False) == [0]
    assert lifts() == []
