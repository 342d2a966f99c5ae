"""The records that the fake keeps."""

from dataclasses import dataclass, field

BOT = "github-actions[bot]"
WRITE = {"contents": "write", "pull-requests": "write", "statuses": "write"}
READ_ONLY = dict.fromkeys(WRITE, "read")
MAX_BODY = 65_536
FORBIDDEN = "Resource not accessible by integration"


class Rejected(Exception):
    """GitHub would refuse this, from a token or from a person."""

    def __init__(self, status, message, *errors):
        super().__init__(message, *errors)
        self.status = status
        self.body = {"message": message, "status": str(status)} | ({"errors": list(errors)} if errors else {})


def is_bot(login):
    return login.endswith("[bot]") or login == "Copilot"


def checked_body(body):
    if not body.strip():
        raise Rejected(422, "Validation Failed", {"code": "missing_field", "field": "body"})
    if len(body) > MAX_BODY:
        too_long = f"Body is too long (maximum is {MAX_BODY} characters)"
        raise Rejected(422, "Validation Failed", {"code": "custom", "field": "body", "message": too_long})
    return body


@dataclass(eq=False)
class Token:
    secret: str = field(repr=False)
    permissions: dict
    login: str = BOT
    # The process that holds it, if the run has one of its own.
    process: object = None
    killed: bool = False

    def may(self, scope, level):
        return scope == "metadata" or self.permissions.get(scope) in (level, "write")

    def need(self, scope, level):
        if not self.may(scope, level):
            raise Rejected(403, FORBIDDEN)


@dataclass(eq=False)
class Comment:
    id: int
    # None for a deleted account.
    author: str | None
    body: str
    created: str
    commit: str | None = None
    edited: str | None = None
    editor: str | None = None


@dataclass(eq=False)
class Review(Comment):
    state: str = "COMMENTED"


@dataclass(frozen=True)
class Anchor:
    path: str
    line: int
    start_line: int | None = None
    side: str = "RIGHT"
    # GitHub then gives the line as 1.
    whole_file: bool = False

    @property
    def lines(self):
        return range(self.start_line or self.line, self.line + 1)


@dataclass(eq=False)
class Thread:
    original: Anchor
    # Where it stands on the head. None once outdated.
    anchor: Anchor | None
    comments: list
    resolved_by: str | None = None

    @property
    def id(self):
        return f"PRRT_{self.comments[0].id}"

    @property
    def path(self):
        return self.original.path

    @property
    def line(self):
        return self.anchor and self.anchor.line

    @property
    def body(self):
        return self.comments[0].body

    @property
    def outdated(self):
        return self.anchor is None

    @property
    def resolved(self):
        return self.resolved_by is not None


@dataclass(frozen=True)
class Status:
    state: str
    description: str | None
    context: str = "ripwire"
    target_url: str | None = None


@dataclass(frozen=True)
class Protection:
    """A rule on a branch: a ruleset, or classic protection, whose details only an administrator sees."""

    checks: tuple = ()
    code_owners: bool = False
    classic: bool = False


@dataclass(frozen=True)
class Event:
    name: str
    payload: dict = field(repr=False)
    pull: object = None
    # GitHub gives its run a read-only token, whatever the workflow asks for.
    read_only: bool = False
