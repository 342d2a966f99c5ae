"""Which files hold a literal, found without parsing any."""

from collections.abc import Collection

from ripwire_action.symbols.codebase import Codebase


def holding(codebase: Codebase, needles: Collection[bytes]) -> dict[bytes, list[str]]:
    """The source paths that hold each literal, sorted. It reads every source file once."""
    holders: dict[bytes, list[str]] = {needle: [] for needle in needles}
    if not holders:
        return holders
    from ahocorasick_rs import BytesAhoCorasick

    literals = [needle for needle in holders if needle]
    automaton = BytesAhoCorasick(literals)
    for path, data in codebase.tree.read_many(codebase.source_paths()):
        for index in {match[0] for match in automaton.find_matches_as_indexes(data, overlapping=True)}:
            holders[literals[index]].append(path)
    return {needle: sorted(paths) for needle, paths in holders.items()}
