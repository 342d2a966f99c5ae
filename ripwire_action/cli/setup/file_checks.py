"""Checks the policy, the ledger, the notes and their code owners."""

from collections.abc import Iterator, Sequence

from ripwire_action.cli.setup.checkout import Checkout
from ripwire_action.cli.setup.code_owners import CodeOwners
from ripwire_action.cli.setup.outcome import Outcome
from ripwire_action.gate.policy_file import PolicyError, read_policy
from ripwire_action.memory.ledger import read_ledger
from ripwire_action.memory.lines import slots
from ripwire_action.memory.notes import read_notes
from ripwire_action.model.memory import LEDGER, NOTES, Problem
from ripwire_action.model.report import POLICY, under_root

_MISNAMED = (".github/ripwire.yaml", "ripwire.yml", "ripwire.yaml", ".ripwire.yml", ".ripwire.yaml")


def check_files(checkout: Checkout) -> Iterator[Outcome]:
    data = checkout.read(POLICY)
    try:
        root = read_policy(data).root
    except PolicyError as error:
        yield Outcome("policy", "problem", f"{POLICY}:{error.line}: {error.why}", "Mend that line.")
        for check in ("ledger", "notes", "code-owners"):
            yield Outcome(check, "not-checked", "The policy says where the ledger and the notes are.")
        return
    if not checkout.file(root).is_dir():
        yield Outcome("policy", "problem", f"Its root, `{root}`, is no directory.", "Correct `root`.")
    elif data is None and (misnamed := [path for path in _MISNAMED if checkout.read(path)]):
        yield Outcome("policy", "problem", f"{misnamed[0]} is not read.", f"Move it to {POLICY}.")
    elif data is None:
        yield Outcome("policy", "ok", f"There is no {POLICY}, so the defaults hold.")
    else:
        yield Outcome("policy", "ok", f"{POLICY} is valid.")
    ledger_path, notes_path = under_root(root, LEDGER), under_root(root, NOTES)
    ledger, notes = checkout.read(ledger_path), checkout.read(notes_path)
    yield from _lines("ledger", ledger_path, ledger, read_ledger(ledger).problems)
    yield from _lines("notes", notes_path, notes, read_notes(notes).problems)
    yield from _code_owners(CodeOwners(checkout, root))


def _lines(check: str, path: str, data: bytes | None, problems: Sequence[Problem]) -> Iterator[Outcome]:
    for problem in problems:
        yield Outcome(check, "problem", f"{path}:{problem.line}: {problem.why}.", "Mend or delete that line.")
    for slot in slots(path, data):
        detail = f"{path}:{slot.line} is a slot that was never filled."
        yield Outcome(check, "advisory", detail, "Commit the suggestion on it, or delete the line.")
    if data is None:
        yield Outcome(check, "ok", f"There is no {path} yet.")
    elif not problems:
        yield Outcome(check, "ok", f"Every line of {path} can be read.")


def _code_owners(owners: CodeOwners) -> Iterator[Outcome]:
    missing, disowned = owners.missing(), owners.disowned()
    for pattern, path in missing.items():
        mend = f"Add `{pattern} @OWNER` to {owners.path}, or run `ripwire-action init --owner @OWNER`."
        yield Outcome("code-owners", "problem", f"Nobody owns {path}.", mend)
    for detail in disowned:
        yield Outcome("code-owners", "problem", detail, "Name one there.")
    if not missing and not disowned:
        yield Outcome(
            "code-owners", "ok", f"{owners.path} gives the ledger, the notes and .github/ an owner."
        )
