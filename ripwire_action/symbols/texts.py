"""What the text of the changed files says, which takes neither a syntax tree nor a pair to know."""

from collections.abc import Mapping, Sequence

from ripwire_action.model.record import record
from ripwire_action.model.repository import FileChange
from ripwire_action.symbols.pairing import Versions
from ripwire_action.symbols.parse import SourceFile
from ripwire_action.symbols.words import uncommented


@record
class Texts:
    # By base path and line, those that the head's version has nowhere.
    deleted: Mapping[str, Mapping[int, bytes]]
    # By head path, each word outside a line comment once, with spaces between.
    vocabularies: Mapping[str, bytes]


def read_texts(files: Sequence[FileChange], versions: Sequence[Versions]) -> Texts:
    deleted = {
        before.path: lines
        for file, (before, after) in zip(files, versions, strict=True)
        # What a file that can no longer be read still refers to is unknown.
        if before and (after or not file.head) and (lines := _deleted_lines(before, after))
    }
    heads = (after for _, after in versions if after)
    return Texts(
        deleted, {file.path: b" ".join(set(uncommented(file.path, file.data).split())) for file in heads}
    )


def _deleted_lines(before: SourceFile, after: SourceFile | None) -> dict[int, bytes]:
    lines = dict(before.parsed_lines())
    gone = set(lines.values()).difference(after.data.split(b"\n") if after else ())
    return {number: line for number, line in lines.items() if line in gone}
