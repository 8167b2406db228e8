"""The option by which a user sends a key to an address."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

import click

from evenhand.core.errors import InputError


@dataclass(frozen=True)
class KeyFor:
    address: str
    variable: str
    value: str = field(repr=False)


def read_keys(pairs: Iterable[str]) -> list[KeyFor]:
    """Read the variable of each `--key-for`."""
    keys = []
    for address, _, variable in (pair.rpartition("=") for pair in pairs):
        if not (address and (value := os.environ.get(variable, "").strip())):
            raise InputError("--key-for takes URL=VARIABLE, and that variable must be set.")
        keys.append(KeyFor(address.rstrip("/"), variable, value))
    return keys


key_for_option = click.option(
    "--key-for",
    multiple=True,
    metavar="URL=VARIABLE",
    help="Send the key in this environment variable to this base URL. May repeat.",
)
