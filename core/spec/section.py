"""What every section of an audit file shares."""

from typing import Annotated, Any, Self
from urllib.parse import SplitResult, urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    StringConstraints,
    ValidationError,
)

from evenhand.core.errors import InputError

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Section(BaseModel):
    # Labels such as 0 and 1 are typed without quotes, but every cell is read as text.
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @classmethod
    def parse(cls, fields: dict[str, Any]) -> Self:
        """Validate, naming each wrong key. Values stay out of the message: one may be a key."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first, *others = map(_as_error, error.errors())
            raise InputError(first.reason, key=first.key, others=others) from None

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields replaced."""
        return self.parse({name: getattr(self, name) for name in self.model_fields_set} | changes)


def _as_error(problem: Any) -> InputError:
    key = ".".join(str(part) for part in problem["loc"])
    message = {"missing": "is required", "extra_forbidden": "is not a known setting"}.get(
        problem["type"], problem["msg"].removeprefix("Value error, ")
    )
    return InputError(message, key=key)


def http_address(url: str, example: str) -> SplitResult:
    """Split a server's address, or refuse it with an example of a right one."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"must look like {example}")
    return parts


def distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    seen: set[str] = set()
    for value in values:
        if value.casefold() in seen:
            raise ValueError(f"'{value}' is listed twice")
        seen.add(value.casefold())
    return values
