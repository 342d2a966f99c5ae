"""Whatever a pull request holds stays text. GitHub's own Markdown parser is the judge."""

import json
import random
import re
from dataclasses import fields, is_dataclass, replace
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from ripwire_action.model.pull import ChangedFile
from ripwire_action.review import escape, markers
from ripwire_action.review.annotations import annotations
from ripwire_action.review.formats import FORMATS, render
from tests.review.examples import PATCH, Pull, everything

PIECES = [
    *"`*_~|\\[]()<>!#&$-+=:.'\"% \t\n\r\0a1é",
    *[
        "``",
        "```",
        "````suggestion",
        "~~~",
        "\n\n",
        "    ",
        "\\|",
        "\\`",
        "**",
        "__",
        "---",
        "1. ",
        "> ",
        "[ ] ",
    ],
    *["@stranger", "@org/team", "&#64;stranger", "#12", "owner/repo#12", "GH-12", ":tada:", "$x$", "[^1]"],
    *["https://example.com", "www.example.com", "a@example.com", "[a](b)", "![a](b)", "[a]: b", "[!NOTE]"],
    *["<img src=x>", "</details>", "</sub>", "<!--", "-->", "<script>", "&lt;", "{{ 7*7 }}", "{% raw %}"],
    *["\n::error::x", "::stop-commands::x", "##[error]x", "%0A", "\x1b[2J", "\x9b2J", "\x85", "\u2028"],
    *["\u202e", "\u2066", "\u200b", "\U000e0041", "\udcff", "\ud800 ", "\n/ripwire prune"],
    markers.marker(markers.SUMMARY, sizes={}),
    "\n" + markers.marker(markers.FINDING, id="3f9a1c2", size=99) + "\n",
]
# The fields that a pull request can fill.
THEIRS = {
    "name",
    "text",
    "reason",
    "target",
    "new_target",
    "date",
    "locator",
    "subject",
    "allows",
    "why",
    "detail",
}
# What GitHub acts on outside code, once the Markdown is HTML.
LIVE = re.compile(r"@\w|#\d|GH-\d|:tada:|\$")


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.prose, self.text, self._in_code = [], "", "", False
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options))

    def handle_starttag(self, tag, attrs):
        self._in_code = tag == "code"
        if not self._in_code:
            self.tags.append(tag)

    def handle_endtag(self, tag):
        self._in_code = False
        if tag != "code":
            self.tags.append(f"/{tag}")

    def handle_comment(self, data):
        self.tags.append("comment")

    def handle_data(self, data):
        self.text += data
        self.prose += " " if self._in_code else data


def hostile(chance):
    pieces = chance.choices(PIECES, k=chance.randint(1, 6))
    pieces.insert(chance.randint(0, len(pieces)), "x")
    return "".join(pieces)


def bare(text):
    """A word that is set as code may lose its backticks, or gain the backslash that keeps `::` inert."""
    return re.sub(r"[`\s]|\\+(?=[`\s]*::)", "", text)


def filled(value, text, path):
    """The same report, with every one of their fields taken from `text`, and the cart's file at `path`."""
    if isinstance(value, tuple):
        return tuple(filled(one, text, path) for one in value)
    if not is_dataclass(value):
        return path if value in ("shop/cart.py", "big.js") else value
    old = {field.name: getattr(value, field.name) for field in fields(value)}
    return replace(
        value, **{k: text() if k in THEIRS and v else filled(v, text, path) for k, v in old.items()}
    )


def comments(report, path):
    pull = Pull(ChangedFile(path, None, PATCH))
    pull.review(report)
    return [pull.summary, *pull.bodies, render(report, "markdown")]


def test_prose_and_code_read_back_as_they_were_written():
    chance = random.Random(1)
    for text in (hostile(chance) for _ in range(3000)):
        seen = escape.terminal(text).strip()
        for frame, tags in [
            ("{}", ["p", "/p"]),
            ("> {}", ["blockquote", "p", "/p", "/blockquote"]),
            ("- {}", ["ul", "li", "/li", "/ul"]),
        ]:
            prose = Rendered(frame.format(escape.plain(text)))
            assert prose.tags == tags, text
            assert not LIVE.search(prose.prose), text
            assert bare(prose.text) == bare(seen), text
        table = Rendered(f"| {escape.cell(escape.code(text))} | {escape.cell(escape.plain(text))} |\n|-|-|")
        assert table.text.strip().split("\n") == [seen, prose.text.strip()], text


def test_no_run_of_backticks_ends_a_span_or_a_block_early():
    text = " @stranger ".join("`" * length for length in range(1, 100))
    assert not Rendered(escape.code(text)).prose.strip()
    assert not Rendered(escape.plain(text.replace(" ", ""))).prose.strip()
    block = text.replace(" ", "\n")
    assert Rendered(escape.fenced(block)).text.strip() == block


@pytest.mark.parametrize("seed", range(40))
def test_hostile_text_changes_no_comments_structure_and_mentions_nobody(seed):
    chance = random.Random(seed)
    path = hostile(chance).replace("/", "").replace("\ud800", "")
    report = filled(everything(), lambda: hostile(chance), path)
    harmless = comments(everything(), "shop/cart.py")
    for body, twin in zip(comments(report, path), harmless, strict=True):
        assert Rendered(body).tags == Rendered(twin).tags
        assert not LIVE.search(Rendered(body).prose)
        assert_safe_to_print(body)

    for format in FORMATS:
        assert_safe_to_print(render(report, format))
    assert render(report, "text").count("\n") == render(everything(), "text").count("\n")
    assert json.loads(render(report, "json"))["notes"][0]["text"] == report.notes[0].note.text
    for line in annotations(report):
        assert re.fullmatch(r"::(error|warning|notice) file=[^:,]+,line=\d+,title=[^:,]+::.+", line)
        assert not re.search("%(?!25|3A|2C)", line)
        assert_safe_to_print(line[2:])


def assert_safe_to_print(output):
    for line in output.split("\n"):
        assert line.isprintable(), line
        assert not line.lstrip().startswith("::"), line
        assert "##[" not in line


def test_a_marker_holds_any_text_and_counts_only_at_the_top():
    chance = random.Random(2)
    pull = Pull(draft=True)
    pull.review(everything())
    [ours] = pull.snapshot.comments
    for text in (hostile(chance) for _ in range(300)):
        marker = markers.marker("answer", text=text)
        assert Rendered(marker).tags == ["comment"]
        assert not Rendered(marker).text.strip()
        assert markers.read_markers(replace(ours, body=f"{marker}\r\nSo:\n{marker}"), "answer") == [
            {"text": text}
        ]
