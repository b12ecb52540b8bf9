"""Who asks, and who decides."""

from collections.abc import Iterable
from dataclasses import dataclass

from callwright.errors import ConfigError

MAX_NAME_LENGTH = 200


@dataclass(frozen=True, slots=True, init=False)
class Caller:
    """Someone who is signed in. `owner` is the name under which their own runs are kept."""

    owner: str
    roles: tuple[str, ...]

    def __init__(self, owner: str, roles: str | Iterable[str] = ()) -> None:
        check_name("A caller's name", owner, may_be_empty=True)
        object.__setattr__(self, "owner", owner)
        object.__setattr__(self, "roles", read_roles(roles))
        if self.roles and not owner:
            raise ConfigError("Roles belong to somebody. Give their name too, as with by=.")


def decider(by: str | None, roles: str | Iterable[str]) -> Caller:
    """Nameless if the program itself decides. An empty name must not pass for that."""
    if by is not None:
        check_name("by", by)
    return Caller(by or "", roles)


def read_roles(roles: str | Iterable[str]) -> tuple[str, ...]:
    listed = [roles] if isinstance(roles, str) or not isinstance(roles, Iterable) else list(roles)
    for role in listed:
        check_name("A role", role)
    return tuple(dict.fromkeys(listed))


def check_name(what: str, name: object, *, may_be_empty: bool = False) -> None:
    fits = isinstance(name, str) and len(name) <= MAX_NAME_LENGTH and name.isprintable()
    if not (fits and (name or may_be_empty)):
        remedy = " Pass str(value)." if isinstance(name, int) else ""
        raise ConfigError(
            f"{what} must be printable text of 1 to {MAX_NAME_LENGTH} characters.{remedy}"
        )
