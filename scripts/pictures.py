"""Redraw docs/images from what the action posts to the tests' fake GitHub.

    python scripts/pictures.py                     summary.png, ack.png and note.png, from the demo's shop
    python scripts/pictures.py REPOSITORY COMMIT   review.png, from that commit against its first parent

It needs the development dependencies, Pillow, and chromium on PATH. The styling only imitates GitHub's.
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cmarkgfm
import demo_shop as shop
from cmarkgfm.cmark import Options
from environment import ROOT
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_for_filename

sys.path.insert(0, str(ROOT))
from tests.fake_github import BOT, FakeGitHub

STYLE = Path(__file__).with_suffix(".css").read_text() + HtmlFormatter(style="xcode").get_style_defs(
    ".source"
)
SIGNS = {"+": "added", "-": "deleted"}


def row(text, gutter="", path=None):
    source = html.escape(text[1:])
    if path and Path(path).suffix:
        source = highlight(text[1:], get_lexer_for_filename(path), HtmlFormatter(nowrap=True)).rstrip("\n")
    return f'<div class="row {SIGNS.get(text[:1], "")}">{gutter}{text[:1]}{source}</div>'


def diff_above(pull, thread):
    """The thread's line and the three before it, as GitHub's conversation shows them."""
    rows, number = [], 0
    for text in pull.files[thread.path].patch.split("\n"):
        if header := re.match(r"@@ \S+ \+(\d+)", text):
            rows, number = [], int(header[1]) - 1
            continue
        number += text[:1] != "-"
        rows.append(row(text, f"<i>{number if text[:1] != '-' else ''}</i>", thread.path))
        if number == thread.line and text[:1] != "-":
            break
    return f'<div class="source">{"".join(rows[-4:])}</div>'


def block(match):
    lines = html.unescape(match[2]).splitlines()
    if match[1] == "diff":
        return f"<pre>{''.join(map(row, lines))}</pre>"
    rows = "".join(row(f"+{line}") for line in lines)
    return (
        f'<div class="box suggestion"><header>Suggested change</header><div class="source">{rows}</div></div>'
    )


def comment(written):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_HARDBREAKS | Options.CMARK_OPT_GITHUB_PRE_LANG
    body = cmarkgfm.github_flavored_markdown_to_html(written.body, options)
    body = re.sub(r'<pre lang="(diff|suggestion)"><code>(.*?)</code></pre>', block, body, flags=re.DOTALL)
    name = "github-actions <u>bot</u>" if written.author == BOT else written.author
    return f"<article><h6>{name}</h6>{body}</article>"


def thread_box(pull, thread):
    comments = "".join(map(comment, thread.comments))
    header = f"<header>{html.escape(thread.path)}</header>"
    return f'<div class="box">{header}{diff_above(pull, thread)}{comments}</div>'


def draw(name, *boxes):
    with tempfile.TemporaryDirectory() as directory:
        page, shot = Path(directory, "page.html"), Path(directory, "shot.png")
        page.write_text(
            f'<!doctype html><meta charset="utf-8"><style>{STYLE}</style>{"".join(boxes)}', "utf-8"
        )
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
        ]
        flags += [
            "--default-background-color=00000000",
            "--force-device-scale-factor=2",
            "--window-size=860,2400",
        ]
        flags += [f"--user-data-dir={directory}", f"--screenshot={shot}"] + ["--no-sandbox"] * (
            os.geteuid() == 0
        )
        subprocess.run(["chromium", *flags, page.as_uri()], check=True, capture_output=True)
        image = Image.open(shot).convert("RGBA")
        image = image.crop(image.getbbox())
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    flat.quantize().save(ROOT / "docs/images" / name, optimize=True)


def real_change(hub, commit):
    base, head = hub.store.git("rev-parse", f"{commit}^", commit).decode().split()
    hub.set_branch("main", base)
    pull = hub.open(head)
    pull.run()
    draw("review.png", thread_box(pull, pull.threads[0]))


def answer(pull, deed, *arguments):
    deed(*arguments)
    pull.run()


def accept(pull):
    pull.apply(*pull.suggestions)
    answer(pull, pull.approve)


def stories(hub):
    hub.commit({"cart.py": shop.CART, "shipping.py": shop.LABEL, ".github/ripwire.yml": shop.POLICY})
    pull = hub.open({"cart.py": shop.CART, "shipping.py": shop.LABEL_ABROAD})
    pull.run()
    answer(pull, pull.reply, pull.threads[0], "/ripwire ack A parcel ships without its sorting code")
    draw("ack.png", *(thread_box(pull, thread) for thread in pull.threads))
    answer(
        pull,
        pull.comment,
        "/ripwire note Cart.total: Round once, at the end: invoices must match to the cent",
    )
    accept(pull)
    pull.push({"shipping.py": shop.LABEL})
    pull.merge()

    pull = hub.open({"cart.py": shop.CART_WITH_COUPONS, "shipping.py": shop.LABEL_ABROAD})
    pull.run()
    draw("note.png", thread_box(pull, pull.threads[-1]))
    draw("summary.png", f'<div class="box">{comment(pull.bot_comments[0])}</div>')


def main(repository=None, commit=None):
    source = repository and Path(repository).resolve()
    with tempfile.TemporaryDirectory() as directory, FakeGitHub(directory, source) as hub:
        real_change(hub, commit) if repository else stories(hub)


if __name__ == "__main__":
    main(*sys.argv[1:])
