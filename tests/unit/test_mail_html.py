"""HTML becomes compact text that keeps its links, lists and tables (R2)."""

# ruff: noqa: E501 (one case to a line)

import pytest

from tests.reading.mime import newsletter, page


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>T</title><style>p{}</style><script>x()</script>Hi", "Hi"),
        ("<p>One\n two</p><p>Th<b>re</b>e<br>four</p>", "One two\n\nThree\nfour"),
        ("<div>a</div><div><br></div><div>b</div>", "a\n\nb"),
        ("<p class=MsoNormal>a</p><p class=MsoNormal>b</p><p class=MsoNormal>&nbsp;</p>c", "a\nb\n\nc"),
        ("<pre>if a:\n    b</pre>", "if a:\n    b"),
        ("a &lt; b &amp;&nbsp;c &euro; &#99999999; &#xD800;", "a < b & c € \ufffd \ufffd"),
        ("Now <s>40</s> 30", "Now ~~40~~ 30"),
        ("<ul><li>a<ol start=3><li><p>b</p><li>c</ol><li>d</ul>", "- a\n\n  3. b\n\n  4. c\n- d"),
        ('See <a href="https://a.example/x?id=1&utm_source=m">this </a>now', "See this <https://a.example/x?id=1> now"),
        ('<a href="https://a.example/">a.example</a>', "a.example"),
        ('<a href="mailto:a@b.example">a@b.example</a>', "a@b.example"),
        ('<a href="javascript:go()">Go</a> <a href="#top">up</a>', "Go up"),
        ('<base href="https://a.example/"><a href="x">Go</a>', "Go <https://a.example/x>"),
        ('<a href="https://a.example/x"><img src="https://a.example/i" alt="Shop"></a>', "[Shop] <https://a.example/x>"),
        ('Good <img src="cid:1" alt="👍"><img src="cid:2" alt="logo.png">', "Good 👍"),
        ("<table><tr><th>Item<th>Size<th>Price<tr><td>Tea<td><td>3</table>", "Item | Size | Price\nTea |  | 3"),
        ("<table border=1><tr><td><p>a</p><p>b</p><p>c</p><td>d</table>", "a b c | d"),
        ("<table><tr><td>Total<td>&nbsp;<td>9</table>", "Total | 9"),
        ("<table><tr><td>a<br>b<br>c<td>d<br>e</table>", "a\nb\nc\nd\ne"),
        ("<blockquote>Indented by hand</blockquote>", "Indented by hand"),
        ("<div>" * 900 + "deep", "deep"),
        ("<p>One</p></body></html>A list's footer", "One\n\nA list's footer"),
    ],
)  # fmt: skip
def test_reads_as(html, text):
    assert page(html).body == text


def test_a_newsletter_shrinks_and_keeps_every_story():
    html = newsletter(100)
    body = page(html).body
    assert all(f"Read on <https://news.example/{number}>" in body for number in range(100))
    assert len(body) < len(html) / 2
