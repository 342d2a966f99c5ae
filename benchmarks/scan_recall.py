"""How many copies the scan's filter keeps, against parsing everything, for each language.

    python benchmarks/scan_recall.py [--sample N] REPOSITORY...

Half of the functions looked for are as committed. Half come from copies of their files in which
statements were dropped, and comments and strings changed. Exits 1 if a language is under 99.9%.
"""

import argparse
import random
import re
import sys
from collections import Counter, defaultdict

from rapidfuzz import process
from rapidfuzz.distance import Indel

from ripwire_action.git.repository import Repository
from ripwire_action.scan.bodies import ALIKE, MIN_TOKENS, Body, resemblance
from ripwire_action.scan.lookalikes import Lookalikes
from ripwire_action.scan.sweep import sweep
from ripwire_action.symbols.codebase import Codebase, is_measured
from ripwire_action.symbols.parse import SourceFile, parse
from ripwire_action.symbols.roles import read_roles

REQUIRED = 0.999


def bodies_of(file):
    functions = (each for each in file.symbols if is_measured(each))
    bodies = (Body(file, each) for each in functions if not file.is_broken(each))
    return [body for body in bodies if len(body.shape) >= MIN_TOKENS]


def edited(file, chance):
    lines = []
    for line in file.data.split(b"\n"):
        is_statement = re.fullmatch(rb"\s+[\w$][^{}]*[\w);]", line) and line.count(b"(") == line.count(b")")
        if is_statement and chance.random() < 0.1:
            continue
        if is_statement and chance.random() < 0.1:
            line += b" " + file.language.line_comment + b" it's (not) {code}"
        lines.append(re.sub(rb'(?<=[( ])"[\w ]+"', b'"other, {text"', line))
    copy = parse(file.path, b"\n".join(lines))
    return bodies_of(copy) if isinstance(copy, SourceFile) else []


def copies_of(body, everything, shapes):
    near = process.extract(
        body.shape, shapes, scorer=Indel.normalized_similarity, score_cutoff=ALIKE - 0.001, limit=None
    )
    others = (everything[index] for _, _, index in near)
    return [other for other in others if other is not body and resemblance(body, other)]


def measure(codebase, sample):
    """Yields each true pair of copy and original, and whether the filter kept it."""
    chance = random.Random(1)
    paths = [path for path in codebase.source_paths() if codebase.roles.of(path) in (None, "test")]
    codebase.load(paths)
    families = defaultdict(list)
    for file in filter(None, map(codebase.file, paths)):
        if codebase.roles.of_file(file.path, file.data) != "generated":
            families[file.language.family].append(file)
    for files in families.values():
        everything = [body for file in files for body in bodies_of(file)]
        shapes = [body.shape for body in everything]
        planted = []
        for file in chance.sample(files, len(files)):
            planted += edited(file, chance) if len(planted) < sample // 2 else []
        sought = chance.sample(everything, min(sample // 2, len(everything))) + planted
        search = Lookalikes(sought, [file.path for file in files])
        sweep(codebase.tree, [search])
        for body in sought:
            kept = set(search.files_for(body))
            for original in copies_of(body, everything, shapes):
                is_kept = original.symbol.path in kept and body.may_be_in(original.symbol.source)
                yield body.symbol, original.symbol, is_kept


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--sample", type=int, default=4000, help="functions looked for in each repository")
    args = parser.parse_args()
    pairs, kept = Counter(), Counter()
    for directory in args.repositories:
        with Repository(directory) as repository:
            tree = repository.tree(repository.resolve("HEAD"))
            for copy, original, is_kept in measure(Codebase(tree, read_roles(tree)), args.sample):
                pairs[copy.language] += 1
                kept[copy.language] += is_kept
                if not is_kept:
                    print(f"missed {copy.path}:{copy.line} {copy.name} ~ {original.path}:{original.line}")
    for language, count in sorted(pairs.items()):
        print(f"{language:12}{kept[language]:8,} of {count:8,}{kept[language] / count:10.3%}")
    return int(any(kept[language] < REQUIRED * count for language, count in pairs.items()))


if __name__ == "__main__":
    sys.exit(main())
