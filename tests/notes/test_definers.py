"""The shortcut past files that only use a name, held against parsing everything."""

import pytest

from ripwire_action.git.repository import Repository
from ripwire_action.memory.definers import files_defining
from ripwire_action.memory.naming import symbols_in
from ripwire_action.model.memory import NOTES
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.roles import read_roles

DEFINING = {
    "a.py": "\ufeffLIMIT = 1\r\nRATE: int = 2\r\nclass Cart:\r\n"
    "    size = 3\r\n    async def größe(self): pass\r\n",
    "a.go": "package a\nconst (\n\tFirst = iota\n\tSecond\n)\nvar Low, High int\ntype Card struct{}\n"
    "type Payer interface{ Pay() }\nfunc (c Card) Charge() {}\nfunc Each[T any]() {}\n",
    "a.rs": "pub struct Till;\nstatic mut OPEN: u8 = 0;\nmod shop { pub fn ring() {} }\n"
    "trait Sell { fn sell(); }\n",
    "a.ts": "export const fetcher = () => 1\nclass Store { #own() {} get size2() { return 1 } }\n"
    "exports.helper = function () {}\ntype Id = string\nfunction* walk() {}\n",
    "a.js": "function $() {}\n",
    "a.swift": "func <+> (a: Int, b: Int) -> Int { a }\n",
    "a.rb": "class Shelf\n  def self.empty?\n  end\nend\n",
}
USING = {
    "b.py": "from a import Cart, LIMIT\nprint(Cart.size == LIMIT, RATE)\n",
    "b.go": "package a\nfunc other(c Card) {\n\tc.Charge()\n\tuse(First)\n}\n",
    "b.rs": "fn other(till: Till) { shop::ring(); }\n",
    "b.ts": "new Store().size2 + lib.helper()\n",
}


def test_every_definition_is_found_and_plain_uses_are_passed_over(repo):
    sha = repo.commit({path: text.encode() for path, text in (DEFINING | USING).items()})
    with Repository(repo.path) as repository:
        tree = repository.tree(sha)
        codebase = Codebase(tree, read_roles(tree))
        defined = {symbol.name: [symbol.path] for symbol in symbols_in(codebase, list(DEFINING))}
        assert len(defined) >= 20
        assert files_defining(codebase, defined) == defined


@pytest.mark.parametrize(
    ("path", "name", "source"),
    [
        ("a.py", "größe", "def größe(): pass\n".encode("latin-1")),
        ("a.js", "user$", "exports.user$ = function () {}\n"),
        ("a.go", "total", "package a\rvar total = func() int { n := 1; return n }\r"),
        ("a.rs", "total", "pub fn\ntotal() {}\n"),
    ],
)
def test_a_note_on_a_name_that_is_defined_oddly_dangles_only_once_it_goes(repo, cli, path, name, source):
    def states():
        return [each["state"] for each in cli("notes", "--format", "json").json["notes"]]

    repo.commit({path: source})
    assert cli("note", name, "Mind this.").code == 0
    repo.commit({NOTES: f"{name}\t2026-01-02\tMind this.\n"})
    assert states() == ["current"]
    repo.commit({path: None})
    assert states() == ["dangling"]
