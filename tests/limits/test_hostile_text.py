"""A stranger's words, from the pull request through the action and every verb, to all that they write."""

import json
import re

import pytest

from ripwire_action.model.memory import LEDGER, NOTES
from ripwire_action.model.report import POLICY
from tests.repo import branchy
from tests.review.test_hostile_text import LIVE, Rendered, assert_safe_to_print

WORDS = "-x @stranger #1 <img src=x> </details> [a](b) ``` {{7*7}} {%raw%} $(id) ##[error]x %0A ::error::x"
# Screening keeps these out of reasons and notes, and nothing keeps them out of the rest.
CONTROLS = "\x1b[2J\u202e\r\n::error::x"
PATH = f"{WORDS}{CONTROLS}.js".replace("</", "<")
BRANCH = "@stranger<img>`{{7}}`$(id)#1"
TOKEN = "ghp_" + "a1B2" * 9
URL = "postgres://shop:hunter2hunter2@db/shop"


def route(title, branches):
    tests = "".join(f"  if (x === {n}) go({json.dumps(title)});\n" for n in range(branches))
    return f"app.get('{title.replace(chr(10), ' ')}', (x) => {{\n{tests}}});\n".encode()


def published(pull, runs):
    """The Markdown that the bot has ever written."""
    bodies = [run.job_summary for run in runs]
    for body in (request.body for run in runs for request in run.writes):
        bodies += [each["body"] for each in (body, *body.get("comments", ())) if "body" in each]
    return bodies


def assert_only_text(pull, runs):
    for body in published(pull, runs):
        page = Rendered(body)
        assert not LIVE.search(page.prose), body
        assert "img" not in page.tags, body
        assert page.tags.count("details") == page.tags.count("/details"), body
        assert all(line.isprintable() for line in body.replace("\t", " ").split("\n")), body
        assert not re.search(r"(?m)^.*(?<!`)\[a\]\(b\)", re.sub(r"(?s)(`+).*?\1|<!--.*?-->", "", body)), body
    for run in runs:
        assert (run.code, run.err, run.commands) == (0, "", [])
        assert all(line.isprintable() for line in run.out.split("\n"))
        assert list(run.outputs) == ["verdict", "gating", "accepted", "report"]
    for status in (status for statuses in pull.hub.statuses.values() for status in statuses):
        assert status.description.isascii() and status.description.isprintable()


def test_hostile_text_stays_text_through_an_ack_and_a_note(hub):
    hub.commit({PATH: route(WORDS, 12)}, message=WORDS + CONTROLS)
    pull = hub.open({PATH: route(WORDS, 23)}, branch=BRANCH)
    runs = [pull.run()]
    pull.reply(pull.threads[0], f"/ripwire ack {WORDS}")
    pull.comment(f"/ripwire {WORDS}\n\n/ripwire ack {WORDS}\n\n/ripwire note {WORDS}: {WORDS}")
    pull.comment(f"/ripwire note README.md: {WORDS}")
    pull.push({"README.md": "Shop\n"}, message=WORDS + CONTROLS)
    runs.append(pull.run())
    pull.apply(*pull.suggestions)
    pull.approve()
    runs.append(pull.run())
    assert pull.status.state == "success"
    [row], [note] = (re.findall(r"(?m)^[^#\n].*", pull.read(name).decode()) for name in (LEDGER, NOTES))
    assert row.endswith(f" {WORDS}") and WORDS in note.split("\t")
    [finding] = [each for each in runs[-1].report["findings"] if each["kind"] == "complexity"]
    assert (finding["path"], finding["state"]) == (PATH, "accepted")

    pull.merge()
    later = hub.open({PATH: route(WORDS, 24), "README.md": "A shop\n"})
    runs.append(later.run())
    assert later.status.state == "failure"
    assert (
        sum("<img src=x> </details>" in Rendered(thread.comments[0].body).text for thread in later.threads)
        == 2
    )
    assert_only_text(pull, runs)


def test_hostile_text_stays_text_in_the_answer_to_a_fork_and_in_its_annotations(hub):
    hub.commit({PATH: route(WORDS, 12)})
    policy = f"exclude: [{json.dumps(WORDS)}]\ntrusted-heads: [{json.dumps(WORDS + CONTROLS)}]\n"
    files = {PATH: route(WORDS, 23), POLICY: policy, f"{PATH}.py": b"\0"}
    pull = hub.open(files, author="stranger", fork=True, branch=BRANCH)
    annotated = pull.run()
    [command] = annotated.commands[-1:]
    assert re.fullmatch(r"::\w+ file=[^:,]+,line=\d+,title=[^:,]+::.+", command) and command.isprintable()
    runs = [pull.relay()]
    pull.comment(f"/ripwire ack {runs[0].report['findings'][0]['id']} {WORDS}", by="stranger")
    runs.append(pull.run())
    assert WORDS in Rendered(pull.bot_comments[-1].body).text
    assert_only_text(pull, runs)


def every_verbs_output(repo, cli, check, path, title):
    """`title` names a function, and is a commit's subject and author, and a value of the policy."""
    repo.commit({path: route(title, 12), "README.md": "Shop\n"}, message=title)
    repo.git("checkout", "-q", "-b", BRANCH)
    repo.write({path: route(title, 23), POLICY: f"exclude: [{json.dumps(title)}]\n"})
    results = [cli("check", "--format", each) for each in ("text", "json", "markdown", "sarif")]
    results.append(cli("ack", check()["findings"][0]["id"], f"--reason={WORDS}"))
    results.append(cli("note", "--", "README.md", WORDS))
    repo.git("add", "-A")
    repo.git("commit", "-qm", title, GIT_AUTHOR_NAME=title)
    for verb in (["acks"], ["notes"], ["log"], ["replay", "--base=HEAD"]):
        results += [cli(*verb), cli(*verb, "--format=json")]
    repo.write({path: None})
    results += [cli("prune"), cli("init"), cli("doctor")]
    assert [each.err for each in results if each.code == 2] == []
    refusals = [
        cli("note", "--", title, "a"),
        cli("ack", "--reason=a", "--", title),
        cli("check", f"--base={title}"),
    ]
    assert [each.code for each in refusals] == [2, 2, 2]
    return "\n".join(each.out + each.err for each in results + refusals)


def test_hostile_text_stays_text_in_every_verbs_output(repo, cli, check):
    output = every_verbs_output(repo, cli, check, PATH, WORDS + "\x1b[2J\u202e")
    assert_safe_to_print(output.replace("\t", " "))
    assert "@stranger #1 <img src=x>" in output


@pytest.mark.parametrize(("text", "secret"), [(TOKEN, TOKEN[4:]), (URL, "hunter2")], ids=["token", "url"])
class TestACredentialIsNotSpread:
    def test_by_any_verb(self, repo, cli, check, text, secret):
        output = every_verbs_output(repo, cli, check, "a.js", f"see {text} here")
        assert secret.lower() not in output.lower()
        assert 'app.get("see ' in output

    def test_by_the_action(self, hub, text, secret):
        hub.commit({"a.js": route(text, 12)}, message=text)
        pull = hub.open(
            {
                "a.js": route(text, 23),
                "b.py": branchy("f", 0) + f"    # TODO use {text}\n",
                POLICY: f"exclude: ['{text}']\n",
                ".gitattributes": f"{text} linguist-generated\n",
                LEDGER: f"ack complexity {'0' * 16} 9 {text}\n{text}\n",
                NOTES: f"a.js\t2026-01-02\t{text}\n",
            }
        )
        runs = [pull.run()]
        pull.reply(pull.threads[0], f"/ripwire ack {text}")
        for command in (f"note a.js: {text}", f"note {text}: a", text, f"ack {text} a"):
            pull.comment(f"/ripwire {command}")
        pull.comment_on("a.js", 14, "/ripwire note Mind the order.")
        runs.append(pull.run())
        written = str(
            [(run.out, run.report, run.job_summary, [each.body for each in run.writes]) for run in runs]
        )
        assert re.findall(f"(?i).{{0,99}}{secret}", written) == []
        assert "if (x === 12) go(" in pull.threads[0].comments[0].body
