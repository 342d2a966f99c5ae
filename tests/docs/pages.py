"""The manual's pages, and their fenced blocks."""

import shlex
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
HOME = "https://github.com/ripwire-action/ripwire-action"


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def fenced(*languages, pages=PAGES):
    blocks = (token for page in pages for token in tokens(page) if token.type == "fence")
    return [block.content for block in blocks if block.info in languages]


def commands(*start):
    """The lines of every shell block, or those that start with one of these texts."""
    blocks = fenced("sh", "bash", "shell", "console")
    # A block with no language may be a format or an output.
    blocks += [block for block in fenced("") if block.startswith(("python", "ripwire-action ", "git "))]
    lines = (line for block in blocks for line in block.replace("\\\n", "").splitlines())
    typed = {shlex.join(words) for line in lines if (words := shlex.split(line, comments=True))}
    return sorted(line for line in typed if line.startswith(start or ""))
