"""The command line, and the one place where a failure becomes exit 2."""

import argparse
import gc
import io
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from ripwire_action.cli.supervisor import Died, leave, supervise
from ripwire_action.model.errors import CannotRun
from ripwire_action.review.escape import terminal

VERBS = ("check", "ack", "acks", "prune", "log", "note", "notes", "replay", "init", "doctor", "mcp", "action")

_ABOUT = "Measures what a change made worse, and accepts debt only through review."
_EXITS = "Exit 0: pass or pending. Exit 1: fail. Exit 2: could not run."


def main(argv: Sequence[str] | None = None) -> int:
    return exit_code(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(argv: Sequence[str]) -> int:
    if not argv:
        _parser(argv).print_help(sys.stderr)
        return 2
    if argv[0] == "help":
        argv = [*argv[1:2], "--help"]
    args, extra = _parser(argv).parse_known_args(argv)
    if extra:
        # The verb's usage shows the option that was meant, where the program's would not.
        args.error(f"unexpected: {terminal(' '.join(extra))}. Text with spaces needs quotes")
    return int(args.run(args))


def exit_code(work: Callable[[], int]) -> int:
    try:
        return work()
    except KeyboardInterrupt:
        print("ripwire-action: interrupted.", file=sys.stderr)
    except CannotRun as error:
        print(f"ripwire-action: {terminal(str(error))}", file=sys.stderr)
    except OSError as error:
        print(f"ripwire-action: {terminal(str(error))}. Check the path and its permissions.", file=sys.stderr)
    except Exception:
        # Python's own exit code, 1, would pass a crash off as a verdict.
        import traceback

        print(*map(terminal, traceback.format_exc().splitlines()), sep="\n", file=sys.stderr)
        print("ripwire-action: this is a bug. Please report it with the lines above.", file=sys.stderr)
    return 2


def script() -> NoReturn:
    """What only a process of our own may do."""
    # Imports and syntax trees make many objects and little garbage.
    gc.set_threshold(100_000, 10, 100)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    leave(exit_code(_supervised))


def _supervised() -> int:
    try:
        return supervise(main)
    except Died as error:
        if sys.argv[1:2] != ["action"]:
            raise
        from ripwire_action.cli.action import abandon

        return abandon(error)


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ripwire-action", description=_ABOUT, epilog=_EXITS)
    if "--version" in argv:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"%(prog)s {version('ripwire-action')}")
    else:
        parser.add_argument("--version", action="store_true", help="print the version and exit")
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)
    # Only the verb that runs is imported.
    for verb in [argv[0]] if argv and argv[0] in VERBS else VERBS:
        module = import_module(f"ripwire_action.cli.{verb}")
        summary, _, example = (module.__doc__ or "").partition("\n\n")
        formatter = argparse.RawDescriptionHelpFormatter
        sub = verbs.add_parser(
            verb, help=summary, description=summary, epilog=example, formatter_class=formatter
        )
        sub.add_argument("--repo", metavar="DIR", default=".", help="the repository (default: this one)")
        module.add_arguments(sub)
        sub.set_defaults(run=module.run, error=sub.error)
    return parser
