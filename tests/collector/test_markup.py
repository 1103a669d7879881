"""Plain text from HTML and Markdown."""

import pytest

from signalforge_collector import markup


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>字", "漢字"),
        ('It fell by 40<sup><a href="#fn1">1</a></sup> points.', "It fell by 40 points."),
        ('It fell by 40<a href="#fn1"><sup>1</sup></a> points.', "It fell by 40 points."),
        ("It fell.<sup>2</sup> Then it rose<sup>3, 4</sup>.", "It fell. Then it rose."),
        ("It is old<sup>[<i>citation needed</i>]</sup>.", "It is old."),
        ('It fell <a href="/a#note">[3]</a>again.', "It fell again."),
        ("It costs <del>$50</del> <ins>$40</ins>, not <s>$9</s>$8.", "It costs $40, not $8."),
        ('Read <a>it<span class="sr-only"> (opens a tab)</span></a>.', "Read it."),
        ('It fell<span class="sidenote">Or so they say.</span> again.', "It fell again."),
        ('<span style="display: none">Preview</span><b hidden>No</b>It fell.', "It fell."),
        ('<img><span class="photo-credit">Ida Marsh</span>It fell.', "It fell."),
        ('<p class="wp-caption-text">A ferry.</p>It fell.', "It fell."),
        ("<math><mi>x</mi><annotation>\\chi</annotation></math> fell.", "x fell."),
        ("It fell in 2024<sup>3</sup> in the US<sup>4</sup>.", "It fell in 2024 in the US."),
        ("It fell<sup>a</sup> at Orbix<sup>TM</sup>.", "It fell at Orbix."),
        (
            'It fell <a href="#n1">[1]</a>, then<span class="ref">[2]</span> rose.',
            "It fell, then rose.",
        ),
        ('It is <span style="text-decoration: line-through">$5</span> $6.', "It is $6."),
        ('It fell<span aria-hidden="true">↗</span><small role="note">Or so.</small>.', "It fell."),
        ('It fell<span class="footnote-tooltip">IMF</span>.', "It fell."),
        ('<i class="material-icons">trending_down</i>It fell.', "It fell."),
        ("<video>Your browser cannot play this.</video>It fell.", "It fell."),
        ("It sold 300<sup>2</sup> units at $10<sup>3</sup>.", "It sold 300 units at $10."),
        ("It lost $40<sup>12</sup> million.", "It lost $40 million."),
        ('It fell.<a href="https://paper.example/1#fn1">1</a> It rose.', "It fell. It rose."),
        (
            '<div class="wp-caption"><p class="wp-caption-text">A ferry at sea.</p></div>It fell.',
            "It fell.",
        ),
    ],
)
def test_an_annotation_is_not_glued_into_its_sentence(html, text):
    assert markup.from_html(html).raw == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("The 4<sup>th</sup> flat has 80 m<sup>2</sup>.", "The 4th flat has 80 m²."),
        ("About 10<sup>-6</sup> of CO<sub>2</sub>.", "About 10⁻⁶ of CO2."),
        ('See section <a href="#s3">3</a>.', "See section 3."),
        ('<span aria-hidden="true">L</span>e 2<sup>e</sup> étage.', "Le 2e étage."),
        (f"<div hidden>{'It fell. ' * 80}</div>", ("It fell. " * 80).strip()),
    ],
    ids=["ordinal and unit", "power", "link", "drop cap", "hidden article"],
)
def test_what_belongs_to_the_sentence_stays(html, text):
    assert markup.from_html(html).raw == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('It lost $<a href="https://x.example/r.pdf#page=3">40</a> million', "It lost $40 million"),
        ('<a href="https://x.example/r#toll">40</a> died.', "40 died."),
        ('共<a href="https://x.example/r.pdf#page=3">3</a>人受傷', "共3人受傷"),
        ("It is $9<sup>99</sup> or $1,299<sup>00</sup>.", "It is $9.99 or $1,299.00."),
        ("It is <sup>$</sup>9<sup>99</sup> or 8<sup>50</sup> €.", "It is $9.99 or 8.50 €."),
        ("It has 2<sup>32</sup>, and 12<sup>2</sup> = 144.", "It has 2³², and 12² = 144."),
    ],
)
def test_a_number_keeps_its_value(html, text):
    assert markup.from_html(html).raw == text


@pytest.mark.parametrize(
    "html",
    [
        '<article class="post category-credit"><p>{}</p></article>',
        '<div class="entry has-caption">{}<span class="credit">Ida Marsh</span></div>',
        '<div class="post-credit">{}</div><p>More.</p>',
        '<p class="caption">{}</p>',
        '<div class="tag-credit">{}</div><p>The rest of the page is longer than the news in it.</p>',
    ],
)
def test_a_short_text_is_no_annotation_whatever_its_class(html):
    news = "The bank has raised its rates."
    assert markup.from_html(html.format(news)).raw.partition("\n")[0] == news


def test_a_title_loses_its_annotations_too():
    assert markup.title("<ruby>港<rt>みなと</rt></ruby>の船").raw == "港の船"


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("Fixes\n=====\n* _One_ **bug**\n* [Two](https://a.example/x_(y))", "Fixes\nOne bug\nTwo"),
        ("See [the notes][1].\n\n[1]: https://a.example/", "See the notes."),
        (
            "Use `<br>` or `**kwargs` in snake_case_names.",
            "Use <br> or **kwargs in snake_case_names.",
        ),
        ("A Vec<T> in a <form> is <b>fast</b>.", "A Vec<T> in a <form> is fast."),
        ("It takes ~~50~~ 40 ms. ![chart](c.png)<!-- todo -->", "It takes 40 ms."),
        ("Run:\n~~~\nmake\n~~~\n| a | b |\n|---|---|\n| 1 | 2 |", "Run:\na\nb\n1\n2"),
        ("<details><summary>More</summary>\n\nFixed.\n</details>", "More\nFixed."),
    ],
)
def test_markdown(markdown, text):
    assert markup.from_markdown(markdown).raw == text
