"""The working tree as it is on disk, and where it was cloned from."""

import re
from pathlib import Path

from ripwire_action.git.repository import Repository
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.record import record

# Both https://HOST/OWNER/NAME.git and git@HOST:OWNER/NAME.git. Credentials are matched, and left out.
_REMOTE = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(?P<host>\w[\w.-]*)(?::\d+/|:|/)(?P<slug>\w[\w-]*/[\w.-]+?)(?:\.git)?/?", re.ASCII
)


@record
class Origin:
    host: str
    # OWNER/NAME
    slug: str


@record
class Checkout:
    top: Path
    origin: Origin | None

    def file(self, path: str) -> Path:
        file = self.top / path
        if not file.resolve().is_relative_to(self.top):
            raise CannotRun(f"{path} is a link out of the repository. Put a regular file in its place.")
        return file

    def read(self, path: str) -> bytes | None:
        file = self.file(path)
        return file.read_bytes() if file.is_file() else None

    def files_under(self, directory: str) -> list[str]:
        files = (file for file in (self.top / directory).rglob("*") if file.is_file())
        return sorted(file.relative_to(self.top).as_posix() for file in files)


def open_checkout(directory: str | Path) -> Checkout:
    with Repository(directory) as repository:
        if not repository.has_working_tree:
            raise CannotRun("This repository has no working tree. Run this in a clone that has one.")
        url = repository.remote_url() or ""
        # Without a colon, it is a path on this machine.
        remote = _REMOTE.fullmatch(url) if ":" in url else None
        return Checkout(repository.top, Origin(remote["host"].lower(), remote["slug"]) if remote else None)
