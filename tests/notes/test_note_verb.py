import subprocess
import sys

import pytest

from ripwire_action.git.repository import Repository
from ripwire_action.memory.notes import read_notes
from ripwire_action.memory.targets import resolve_target, target_at
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import NOTES
from ripwire_action.symbols import codebase as codebase_module
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.roles import read_roles
from tests.repo import Repo

FILES = {
    "shop/cart.py": """\
        import math

        class Cart:
            def total(self):
                return 1

        def discount():
            return 2

        def load():
            return 3

        def build():
            return 4
        """,
    "shop/till.py": "def load():\n    return subtotal\n",
    "web/store.ts": "class A {\n  get() { return 1 }\n  #own() { return 1 }\n}\n"
    "class B {\n  get() { return 2 }\n}\n",
    "web/app.js": "app.get('/users', (req) => {\n  return 1\n})\n",
    "pay/card.go": "package pay\n\nfunc (c *Card) Charge() {}\n\n"
    "func (c *Card) Void() {}\n\nfunc Void() {}\n",
    "docs/my guide.md": "words\n",
    "docs/tab\tname.md": "words\n",
    "build": "words\n",
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("targets"))
    sha = repo.commit(FILES)
    with Repository(repo.path) as repository:
        yield repository.tree(sha)


@pytest.fixture
def codebase(tree):
    return Codebase(tree, read_roles(tree))


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("shop/cart.py", "shop/cart.py"),
        ("./shop/../docs/my guide.md", "docs/my guide.md"),
        ("total", "shop/cart.py::Cart::total"),
        ("`Cart.total()`", "shop/cart.py::Cart::total"),
        ("Cart::total", "shop/cart.py::Cart::total"),
        ("shop/cart.py::total", "shop/cart.py::Cart::total"),
        ("shop/cart.py::Cart.total", "shop/cart.py::Cart::total"),
        ("shop/cart.py::Cart::total", "shop/cart.py::Cart::total"),
        ("shop/cart.py:5", "shop/cart.py::Cart::total"),
        ("shop/cart.py:1", "shop/cart.py"),
        ("Cart", "shop/cart.py::Cart::Cart"),
        ("shop/cart.py::discount", "discount"),
        ("shop/cart.py::load", "shop/cart.py::load"),
        ("shop/cart.py::build", "shop/cart.py::build"),
        ("B.get", "web/store.ts::B.get"),
        ("A.#own", "web/store.ts::A.#own"),
        ("Charge", "pay/card.go::Card::Charge"),
        ("pay/card.go::Void", "pay/card.go::Void"),
    ],
)
def test_a_target_is_stored_as_ripwires_id_only_where_that_names_one_symbol(codebase, typed, stored):
    assert resolve_target(codebase, typed) == stored
    assert resolve_target(codebase, stored) == stored


def test_a_line_in_an_anonymous_function_gives_a_target_that_resolves(codebase):
    target = target_at(codebase, "web/app.js", 2)
    assert target.startswith("web/app.js::app.get")
    assert resolve_target(codebase, target) == target
    assert target_at(codebase, "web/app.js", None) == "web/app.js"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("load", "Use one of: shop/cart.py::load, shop/till.py::load."),
        ("web/store.ts::get", "Use one of: web/store.ts::A.get, web/store.ts::B.get."),
        ("totla", "Nearest: shop/cart.py::Cart.total"),
        ("Discount", "Nearest: shop/cart.py::discount"),
        ("shop/cart.py::Cart.totals", "Nearest: shop/cart.py::Cart.total"),
        ("shop/crat.py", "Nearest: shop/cart.py"),
        ("cart.py::total", "Nearest: shop/cart.py"),
        ("qqqq", "No file or symbol is called qqqq. Give a path"),
        ("shop", "No file or symbol"),
        ("caf\udce9", "No file or symbol"),
        ("...", "No file or symbol"),
        ("f.", "No file or symbol"),
        ("../elsewhere.py", "outside the analysed root"),
        ("shop/../../elsewhere.py::f", "outside the analysed root"),
        ("/srv/elsewhere.py", "outside the analysed root"),
        ("docs/tab\tname.md", "cannot hold a target with a tab"),
        ("a\u202eb", "The target is refused: it holds hidden text."),
        ("", "missing"),
        ("x" * 1001, "over 1,000 characters"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_target_that_names_no_one_thing_is_refused_with_help(codebase, typed, said):
    with pytest.raises(CannotRun) as refusal:
        resolve_target(codebase, typed)
    assert said in str(refusal.value)


def test_only_files_that_hold_the_name_as_a_word_are_parsed(codebase, monkeypatch):
    parsed, parse = [], codebase_module.parse
    monkeypatch.setattr(
        codebase_module, "parse", lambda path, *rest: parsed.append(path) or parse(path, *rest)
    )
    resolve_target(codebase, "total")
    assert parsed == ["shop/cart.py"]


def test_note_writes_a_stamped_line_once(repo, cli):
    sha = repo.commit(FILES, date="2026-03-04T12:00:00Z")
    assert "Added a note on shop/cart.py::Cart::total" in cli("note", "Cart.total", "Round last.").out
    written = (repo.path / NOTES).read_text()
    assert written.splitlines()[1:] == [f"shop/cart.py::Cart::total\t2026-03-04\tRound last.\t{sha}\tmain"]
    assert "already has this note" in cli("note", f"{repo.path}/shop/cart.py:4", "Round last.").out
    assert (repo.path / NOTES).read_text() == written


@pytest.mark.parametrize("args", [("load", "Ambiguous."), ("total", " "), ("/srv/elsewhere.py", "Outside.")])
def test_a_refused_note_exits_2_and_writes_nothing(repo, cli, args):
    repo.commit(FILES)
    result = cli("note", *args)
    assert (result.code, len(result.err.splitlines())) == (2, 1)
    assert not (repo.path / NOTES).exists()


@pytest.mark.parametrize(("old", "left"), [("gone", ["discount"]), ("build", ["build", "discount"])])
def test_repeating_a_notes_words_moves_it_only_if_it_dangles(repo, cli, old, left):
    repo.commit({**FILES, NOTES: f"{old}\t2026-01-02\tRound last.\n"})
    assert cli("note", "discount", "Round last.").code == 0
    assert [note.target for note in read_notes((repo.path / NOTES).read_bytes()).notes] == left


def test_targets_and_the_file_are_under_the_analysed_root(repo, cli):
    repo.commit({**FILES, ".github/ripwire.yml": "root: shop\n"})
    assert cli("note", "../web/store.ts", "Outside.").code == 2
    assert cli("note", "cart.py::total", "Inside.").code == 0
    assert "\ncart.py::Cart::total\t" in (repo.path / "shop" / NOTES).read_text()


def test_notes_added_at_once_are_all_kept(repo):
    repo.commit(FILES)
    main = "from ripwire_action.cli.main import main; raise SystemExit(main())"
    verb = [sys.executable, "-c", main, "note", "--repo", repo.path, "build"]
    writers = [subprocess.Popen([*verb, f"note {n}"], stdout=subprocess.DEVNULL) for n in range(6)]
    assert [writer.wait() for writer in writers] == [0] * 6
    assert [note.text for note in read_notes((repo.path / NOTES).read_bytes()).notes] == [
        f"note {n}" for n in range(6)
    ]
