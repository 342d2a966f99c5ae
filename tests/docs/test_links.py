"""Every link within the project leads to a file, and to a heading of it."""

import re

import pytest

from ripwire_action.kinds import KINDS
from tests.docs.pages import PAGES, ROOT, tokens

_OURS = re.compile(r"https://[\w.]+/ripwire-action/ripwire-action/(?:blob/)?main/")


def links(page):
    for token in (each for block in tokens(page) for each in (block, *(block.children or ()))):
        yield from filter(None, (token.attrGet("href"), token.attrGet("src")))
        if token.type.startswith("html"):
            yield from re.findall(r'(?:src|href)="(.*?)"', token.content)
        if token.type == "fence":
            yield from re.findall(_OURS.pattern + r"\S+", token.content)


def anchors(page):
    """As GitHub makes them."""
    blocks = tokens(page)
    headings = (blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_dead(page, link):
    path, _, anchor = _OURS.sub(f"{ROOT}/", link).partition("#")
    if "://" in path:
        return False
    target = page.parent / path if path else page
    return not target.exists() or (anchor != "" and anchor not in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_are_live(page):
    assert [link for link in links(page) if is_dead(page, link)] == []


@pytest.mark.parametrize("link", ["docs/absent.md", "docs/setup.md#absent", "#absent"])
def test_a_dead_link_is_noticed(link):
    assert is_dead(ROOT / "README.md", link)


def test_the_readme_links_every_page():
    linked = {link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} - linked == set()


def test_the_links_in_the_bots_comments_are_live():
    sources = (path.read_text("utf-8") for path in ROOT.glob("ripwire_action/**/*.[pj][y2]"))
    named = {link for source in sources for link in re.findall(r'docs\("([\w.#-]+)"', source)}
    assert "report.md" in named
    named |= {f"kinds.md#{kind}" for kind in KINDS}
    assert [link for link in named if is_dead(ROOT / "README.md", f"docs/{link}")] == []
