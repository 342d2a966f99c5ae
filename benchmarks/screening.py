"""Counts screening's false alarms on real text, and times it.

    python benchmarks/screening.py DIRECTORY...

It takes every distinct comment of three words or more from the source files under each directory, and
every line of any ledger or notes file there (a name that ends in `acks` or `notes`). All are presumed
harmless, so it prints each alarm for you to read. It exits 1 on any alarm in a ledger or notes file, or
on alarms in 0.1% of the comments.
"""

import argparse
import itertools
import re
import sys
import time
from pathlib import Path

from ripwire_action.languages import language_of
from ripwire_action.memory.lines import is_content, split_lines
from ripwire_action.memory.screening import screen

# A run of line comments is one text, as it would be one note.
COMMENT = re.compile(r"(?:^[ \t]*(?:#+ |//+!? ).*\n)+|^[ \t]*/\*(?s:.*?)\*/", re.MULTILINE)
MARKS = re.compile(r"^[ \t]*(?:#+|//+!?|/?\*+/?)", re.MULTILINE)


def comments(files: list[Path]) -> set[str]:
    sources = (file.read_text("utf-8", "replace") for file in files if language_of(file.name))
    texts = (MARKS.sub("", comment).split() for source in sources for comment in COMMENT.findall(source))
    return {" ".join(words) for words in texts if len(words) >= 3}


def stored(files: list[Path]) -> list[str]:
    stores = (file for file in files if file.name.endswith(("acks", "notes")))
    return [line for file in stores for line in split_lines(file.read_bytes()) if is_content(line)]


def alarms(name: str, texts: list[str]) -> float:
    raised = [(why, text) for text in texts if (why := screen(text))]
    for why, text in raised:
        print(f"  {why}: {text[:200]!r}")
    rate = len(raised) / max(len(texts), 1)
    print(f"{name}: {len(raised)} alarms in {len(texts):,} ({rate:.4%})")
    if texts:
        sample = list(itertools.islice(itertools.cycle(texts[:: len(texts) // 10_000 + 1]), 10_000))
        start = time.process_time()
        for text in sample:
            screen(text)
        mean = sum(map(len, sample)) // len(sample)
        print(f"{name}: {time.process_time() - start:.3f} CPU s for 10,000 of {mean} characters on average")
    return rate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directories", nargs="+", type=Path)
    found = (file for directory in parser.parse_args().directories for file in directory.rglob("*"))
    files = sorted(file for file in found if file.is_file() and ".git" not in file.parts)
    in_stores, in_comments = (
        alarms("rows and notes", stored(files)),
        alarms("comments", sorted(comments(files))),
    )
    return int(in_stores > 0 or in_comments >= 0.001)


if __name__ == "__main__":
    sys.exit(main())
