"""A replay of past merges, as text with a chart by kind, and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ripwire_action.gate.replay import Replayed, compared
from ripwire_action.review.escape import as_json, clip, terminal
from ripwire_action.review.formats.json import report_fields
from ripwire_action.review.wording import count, headline

_WIDTH = 30


def bar(part: int, whole: int, rest: str = " ") -> str:
    return ("█" * -(-_WIDTH * part // whole)).ljust(_WIDTH, rest)


def replay_json(replayed: Sequence[Replayed], asked: int) -> str:
    merges = [
        {
            "sha": each.commit.sha,
            "subject": each.commit.subject,
            **dict(zip(("report", "tried"), map(report_fields, each.reports), strict=False)),
        }
        for each in replayed
    ]
    return as_json({"schema": 1, **asdict(compared(replayed, _short(replayed, asked))), "merges": merges})


def replay_text(replayed: Sequence[Replayed], asked: int) -> str:
    trial = compared(replayed, _short(replayed, asked))
    lines = [line for each in replayed for line in _blocked(each)]
    lines += [f"{trial.blocked_before} of {count(trial.replayed, 'merge')} would have been blocked."]
    lines += _chart(replayed, 0)
    if replayed and len(replayed[0].reports) > 1:
        lines += [
            "",
            f"Under the other policy, {trial.blocked_after} of {trial.replayed}.",
            *_chart(replayed, 1),
        ]
        lines += [f"{flip.before} → {flip.after}  {_title(flip.sha, flip.subject)}" for flip in trial.flips]
    return "".join(f"{line}\n" for line in (*lines, *filter(None, [trial.cut_short])))


def _short(replayed: Sequence[Replayed], asked: int) -> str | None:
    return f"History is short: it holds fewer than {asked} merges." if len(replayed) < asked else None


def _title(sha: str, subject: str) -> str:
    return f"{sha[:7]} {clip(terminal(subject), 80)}"


def _blocked(replayed: Replayed) -> Iterator[str]:
    if gating := replayed.reports[0].having("gating"):
        yield _title(replayed.commit.sha, replayed.commit.subject)
        for each in gating:
            path = replayed.reports[0].in_repository(each.symbol.path)
            yield terminal(f"  {path}:{each.symbol.line} {each.symbol.full_name}: {headline(each)}")
        yield ""


def _chart(replayed: Sequence[Replayed], policy: int) -> list[str]:
    reports = [each.reports[policy] for each in replayed]
    found = Counter(finding.kind for report in reports for finding in report.findings)
    gating = Counter(finding.kind for report in reports for finding in report.having("gating"))
    most, width = max(found.values(), default=0), max(map(len, found), default=0)
    return [
        f"  {kind:<{width}}  {_stacked(gating[kind], total, most)}  {gating[kind]} gating of {total}"
        for kind, total in found.most_common()
    ]


def _stacked(gating: int, total: int, most: int) -> str:
    return bar(gating, most).rstrip().ljust(len(bar(total, most).rstrip()), "░").ljust(_WIDTH)
