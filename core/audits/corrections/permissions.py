"""What a correction file asks for: keys, and a function to run. Only its user can give them."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec


@dataclass(frozen=True)
class KeySlot:
    """A place where a correction can send a key."""

    name: str  # under which its value travels in `Keys`
    url: str
    field: str  # the header or field of a service; empty for a chat server
    variable: str  # the one that the file names, which is never read on its word
    is_required: bool

    @property
    def full_address(self) -> str:
        return f"{self.url} {self.field}".strip()


def key_slots(spec: AuditSpec) -> tuple[KeySlot, ...]:
    slots: dict[str, KeySlot] = {}
    for model in spec.models:
        if (url := model.base_url) and (model.api_key_env or url not in slots):
            slots[url] = KeySlot(url, url, "", model.api_key_env or "", bool(model.api_key_env))
    if (system := spec.system) and system.url:
        for secret in system.secrets:
            slots[secret.key] = KeySlot(secret.key, system.url, secret.name, secret.variable, True)
    return tuple(slots.values())


def address_of(slot: KeySlot, slots: Sequence[KeySlot]) -> str:
    """Return the shortest address that names this slot alone."""
    return slot.url if sum(other.url == slot.url for other in slots) == 1 else slot.full_address


def slot_at(address: str, slots: Sequence[KeySlot], variable: str = "") -> KeySlot:
    """Find the slot that a user means. Of several at one URL, it is the one for `variable`."""
    named = [
        slot for slot in slots if address.rstrip("/") in (slot.url.rstrip("/"), slot.full_address)
    ]
    if len(named) > 1:
        named = [slot for slot in named if variable and slot.variable == variable]
    if len(named) != 1:
        # The address is left out, since it may be a key that was typed in its place.
        takers = " and ".join(f"'{address_of(slot, slots)}'" for slot in slots) or "no address"
        raise InputError(f"A key was given for another address. This takes one for {takers}.")
    return named[0]


def unfilled(slots: Sequence[KeySlot], keys: Keys) -> list[KeySlot]:
    return [slot for slot in slots if slot.is_required and not keys.get(slot.name, "").strip()]


def keys_by_slot(slots: Sequence[KeySlot], by_address: Mapping[str, str]) -> Keys:
    return {slot_at(address, slots).name: key for address, key in by_address.items()}


def refusal_to_run(function: str, how_to_allow: str) -> InputError:
    return InputError(
        f"This correction runs the Python function {function}, and a file runs no code unless "
        f"you say so. If you trust that function, {how_to_allow}"
    )


def folder_for(function: str, correction: Path) -> str:
    """Choose where to import from. A module beside the file never hides one of the user's."""
    here, package = str(Path.cwd()), function.partition(":")[0].partition(".")[0]
    module = sys.modules.get(package) or PathFinder.find_spec(package, [here, *sys.path])
    return here if module else str(correction.resolve().parent)
