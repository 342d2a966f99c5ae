"""Nothing in a repository runs, leaves the root or changes how git reads, and the token goes to one place."""

import base64
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ripwire_action.model.memory import LEDGER, NOTES
from ripwire_action.model.report import POLICY
from tests.action.scenes import cart, grown, ledger
from tests.fake_github import server
from tests.limits.processes import PIPES, Action
from tests.repo import GIT_ENV, Repo, branchy

LINK, FILE, FOLDER, SUBMODULE = "120000", "100644", "40000", "160000"
ATTRIBUTES = "* export-ignore export-subst ident -diff diff=x filter=x working-tree-encoding=UTF-16LE\n"


def gating(report):
    return [(each["path"], each["now"]) for each in report["findings"] if each["state"] == "gating"]


class Objects:
    """Writes trees that `git add` would never make."""

    def __init__(self, hub):
        self.hub = hub

    def write(self, kind, data):
        arguments = ("hash-object", "-w", "--literally", "--stdin", "-t", kind)
        return self.hub.store.git(*arguments, data=data).decode().strip()

    def blob(self, text):
        return self.write("blob", text.encode())

    def tree(self, *entries):
        entries = sorted(entries, key=lambda entry: entry[1] + "/" * (entry[0] == FOLDER))
        rows = (f"{mode} {name}\0".encode() + bytes.fromhex(id) for mode, name, id in entries)
        return self.write("tree", b"".join(rows))

    def pull(self, *entries):
        """The cart grows, beside these entries."""
        base = self.hub.commit(cart(12))
        tree = self.tree((FILE, "cart.py", self.blob(branchy("total", 23))), *entries)
        return self.hub.open(
            self.hub.store.git("commit-tree", tree, "-p", base, "-m", "odd").decode().strip()
        )


def test_nothing_of_a_checked_out_pull_request_runs_or_hides_its_growth(hub, tmp_path):
    ran = tmp_path / "ran"
    program = f"#!/bin/sh\ntouch {ran}\n"
    modules = ("yaml", "json", "jinja2", "github", "tree_sitter", "sitecustomize", "ripwire_action/__init__")
    settings = f'[core]\nfsmonitor = touch {ran}\n[filter "x"]\nsmudge = touch {ran}\nclean = touch {ran}\n'
    files = {f"{name}.py": f"open({str(ran)!r}, 'w')\n" for name in modules}
    files |= {"git": program, ".gitconfig": settings, "config": settings, "HEAD": "ref: refs/heads/x\n"}
    pull = grown(hub, files | {".gitattributes": ATTRIBUTES, ".gitmodules": '[submodule "x"\n'})
    workspace = Repo(tmp_path / "workspace")
    workspace.git("fetch", "-q", str(hub.store.path), pull.branch)
    workspace.write(files | cart(12) | {".git/hooks/reference-transaction": program})
    workspace.git("replace", "-f", pull.head, pull.merge_base)
    with (workspace.path / ".git/config").open("a") as config:
        config.write(settings)
    for name in ("git", ".git/hooks/reference-transaction"):
        (workspace.path / name).chmod(0o755)
    place = str(workspace.path)
    env = {"GITHUB_WORKSPACE": place, "HOME": place, "GIT_DIR": f"{place}/.git", "GIT_EXEC_PATH": place}
    step = Action(pull, env=env, cwd=place).finish()
    assert (gating(step.report), ran.exists()) == ([("cart.py", 23)], False)


def test_the_installed_command_imports_nothing_of_the_repository(repo, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    modules = ("argparse", "tempfile", "tree_sitter", "ripwire_action/__init__")
    repo.change(cart(12), cart(23) | {f"{name}.py": trap for name in modules})
    program = shutil.which("ripwire-action", path=os.path.dirname(sys.executable))
    done = subprocess.run([program, "check"], cwd=repo.path, env=GIT_ENV, **PIPES)
    assert (done.returncode, done.stderr, (tmp_path / "ran").exists()) == (1, "", False)


@pytest.mark.parametrize("attributes", ["* export-ignore ident\n", "* eol=crlf text\n", "* binary\n"])
def test_attributes_hide_nothing_in_the_working_tree(repo, check, attributes):
    repo.commit(cart(12))
    repo.write(cart(23) | {".gitattributes": attributes})
    assert gating(check()) == [("cart.py", 23)]


def test_attributes_do_not_turn_a_rename_into_new_code(hub):
    hub.commit(cart(12))
    pull = hub.open({"cart.py": None, "till.py": branchy("total", 23), ".gitattributes": ATTRIBUTES})
    assert gating(pull.run().report) == [("till.py", 23)]


def test_links_submodules_and_odd_tree_entries_are_read_as_data(hub, tmp_path):
    (tmp_path / "outside.py").write_text(branchy("outside", 40))
    objects = Objects(hub)
    folder = objects.tree(
        (FILE, "a.py", objects.blob("def f(): pass\n")), (FILE, "config", objects.blob("["))
    )
    pull = objects.pull(
        (LINK, "link.py", objects.blob(str(tmp_path / "outside.py"))),
        (LINK, "loop.py", objects.blob("loop.py")),
        (SUBMODULE, "module.py", "1" * 40),
        (FOLDER, "empty.py", objects.tree()),
        ("100664", "old_mode.py", objects.blob(branchy("g", 35))),
        *((FOLDER, name, folder) for name in ("..", ".", ".git", "--output=x", ":(top)", "folder.py")),
    )
    run = pull.run()
    assert (run.code, gating(run.report)) == (0, [("cart.py", 23), ("old_mode.py", 35)])
    assert not list(tmp_path.rglob("a.py"))


@pytest.mark.parametrize("mode", [LINK, FOLDER, SUBMODULE], ids=["link", "folder", "submodule"])
def test_a_ledger_or_policy_that_is_no_file_covers_nothing_though_approved(hub, mode):
    objects = Objects(hub)
    rows, lax = objects.blob(ledger(23)[LEDGER]), objects.blob("exclude: ['*']\n")

    def leading_to(name, blob):
        return {LINK: objects.blob(name), FOLDER: objects.tree((FILE, name, blob)), SUBMODULE: "1" * 40}[mode]

    github = objects.tree((FILE, "lax", lax), (mode, POLICY.split("/")[1], leading_to("lax", lax)))
    memory = [(mode, name, leading_to("rows", rows)) for name in (LEDGER, NOTES)]
    pull = objects.pull((FILE, "rows", rows), (FOLDER, ".github", github), *memory)
    pull.approve()
    assert (gating(pull.run().report), pull.status.state) == ([("cart.py", 23)], "failure")
    pull.reply(pull.threads[0], "/ripwire ack a flat table")
    assert (pull.run().code, pull.status.state, pull.read("rows")) == (
        0,
        "failure",
        ledger(23)[LEDGER].encode(),
    )


@pytest.mark.parametrize("root", ["link", "link/deeper", "../outside", "{outside}"])
def test_a_root_that_leads_out_of_the_repository_gets_no_write(repo, cli, tmp_path, root):
    outside = tmp_path / "outside"
    (outside / "deeper").mkdir(parents=True)
    for folder in (outside, outside / "deeper"):
        (folder / "a.py").write_text("X = 1\n")
    (repo.path / "link").symlink_to(outside)
    repo.commit({POLICY: f"root: {root.format(outside=outside)}\n"})
    result = cli("note", "a.py", "Mind it.")
    assert (result.code, result.err.count("\n"), list(outside.rglob(".*"))) == (2, 1, [])


def test_init_writes_through_no_link(repo, cli, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / ".github").symlink_to(tmp_path / "outside")
    repo.commit(cart(1))
    assert (cli("init", "--owner", "@reviewer").code, list((tmp_path / "outside").iterdir())) == (2, [])


def test_the_token_is_in_no_argument_list_and_no_file_while_git_runs(hub, tmp_path):
    spy = tmp_path / "bin/git"
    spy.parent.mkdir()
    lines = [f'"{shutil.which("git")}" "$@"', "code=$?", f'cat "$2/config" >> {tmp_path}/seen', "exit $code"]
    spy.write_text("\n".join(["#!/bin/sh", f'echo "$@" "$UNRELATED" >> {tmp_path}/seen', *lines]))
    spy.chmod(0o755)
    run = grown(hub).run(env={"PATH": f"{spy.parent}:{GIT_ENV['PATH']}", "UNRELATED": "another secret"})
    seen, token = (tmp_path / "seen").read_text(), run.step.token.secret
    assert (run.outputs["verdict"], " fetch " in seen, "bare = true" in seen) == ("fail", True, True)
    for secret in (token, base64.b64encode(f"x-access-token:{token}".encode()).decode(), "another secret"):
        assert secret not in seen


@pytest.fixture
def elsewhere():
    """Another server on loopback, which counts who calls."""

    class Listener(BaseHTTPRequestHandler):
        def handle(self):
            other.calls += 1

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as other:
        other.calls, other.url = 0, f"http://127.0.0.1:{other.server_port}"
        threading.Thread(target=other.serve_forever, args=[0.01], daemon=True).start()
        yield other
        other.shutdown()


@pytest.mark.parametrize("status", [301, 302, 307])
@pytest.mark.parametrize("aimed", ["git", "GET", "POST"])
def test_the_token_follows_no_redirect(hub, elsewhere, monkeypatch, aimed, status):
    def redirect(handler, request, how):
        handler._send(request, status, {"message": "Moved"}, {"Location": elsewhere.url + handler.path})

    monkeypatch.setattr(server.Handler, "_fail", redirect)
    hub.fail(lambda request: aimed == ("git" if request.name == "git" else request.method), times=99)
    pull = grown(hub)
    run = pull.run()
    assert status in [request.status for request in run.traffic]
    assert (elsewhere.calls, run.step.token.secret in run.out + run.err) == (0, False)
    assert run.code or pull.status.state == "failure"
