"""What people type first, and by mistake."""

import shlex

import pytest

from ripwire_action.cli.main import VERBS, _parser, main
from tests.repo import branchy


def ends(capsys, *argv):
    with pytest.raises(SystemExit) as raised:
        main(argv)
    return raised.value.code, "".join(capsys.readouterr())


def test_help_lists_every_verb_and_so_does_a_run_with_none(capsys):
    code, text = ends(capsys, "help")
    assert (code, [verb for verb in VERBS if f"\n    {verb} " not in text]) == (0, [])
    assert (main([]), capsys.readouterr().err) == (2, text)


@pytest.mark.parametrize("verb", VERBS)
def test_a_verbs_help_ends_with_an_example_that_it_accepts(capsys, verb):
    code, text = ends(capsys, "help", verb)
    program, *argv = shlex.split(text.partition("example:\n")[2])
    assert (code, program, argv[0]) == (0, "ripwire-action", verb)
    assert _parser(argv).parse_args(argv).run.__module__.endswith(verb)


@pytest.mark.parametrize("argv", [("check", "main"), ("note", "total", "Round", "last")])
def test_a_stray_argument_gets_the_usage_of_its_verb(capsys, argv):
    code, text = ends(capsys, *argv)
    assert (code, text.startswith(f"usage: ripwire-action {argv[0]} ")) == (2, True)
    assert f"unexpected: {argv[-1]}." in text


@pytest.mark.parametrize(("edit", "told"), [({}, True), ({"a.py": "x = 2\n"}, False)])
def test_a_person_is_told_when_nothing_was_compared(repo, capsys, monkeypatch, edit, told):
    repo.commit({"a.py": "x = 1\n"})
    repo.write(edit)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert main(["check", "--repo", str(repo.path)]) == 0
    assert ("--base HEAD~1" in capsys.readouterr().err) == told


@pytest.mark.parametrize("on_terminal", [True, False])
def test_only_a_terminal_gets_colour_and_a_progress_bar(repo, capsys, monkeypatch, on_terminal):
    repo.commit({"a.py": branchy("f", 1)})
    repo.change({"a.py": branchy("f", 10)}, {"a.py": branchy("f", 20)})
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: on_terminal)
    main(["check", "--repo", str(repo.path)])
    assert ("\x1b[" in capsys.readouterr().out) == on_terminal
    main(["replay", "--repo", str(repo.path)])
    assert ("░ 0/1" in capsys.readouterr().err) == on_terminal
