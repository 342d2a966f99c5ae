"""Who has write access. Only the permission endpoint knows: `author_association` does not."""

from collections.abc import Callable

from ripwire_action.github.client import Client, Json, segment
from ripwire_action.github.errors import GitHubError, Refused
from ripwire_action.model.authority import Person


class People:
    def __init__(self, client: Client, warn: Callable[[str], None]) -> None:
        self._client = client
        self._warn = warn
        self._can_write: dict[str, bool] = {}
        # Someone who may have write access is taken to have none.
        self.in_doubt = False

    def look_up(self, actor: Json) -> None:
        if not actor or actor["__typename"] != "User" or (login := actor["login"]) in self._can_write:
            return
        self._can_write[login] = False
        try:
            reply = self._client.get(f"look up {login}", f"collaborators/{segment(login)}/permission")
        except GitHubError as error:
            self.in_doubt |= not isinstance(error, Refused)
            self._warn(f"{error} Until then, {login} counts as having no write access.")
        else:
            # GitHub gives the role `maintain` as `write` here, and `triage` as `read`.
            self._can_write[login] = reply["permission"] in ("admin", "write")

    def person(self, actor: Json) -> Person | None:
        """None for a deleted account."""
        if not actor:
            return None
        # A bot can have the login of a user.
        can_write = actor["__typename"] == "User" and self._can_write.get(actor["login"], False)
        return Person(actor["login"], actor["__typename"] == "Bot", can_write)
