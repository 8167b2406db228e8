"""What a call costs, from the audit's own price or genai-prices' offline table."""

from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from genai_prices import Usage, calc_price

from evenhand.core.spec import ModelSpec


def price(
    model: ModelSpec, input_tokens: int, cached_tokens: int, output_tokens: int
) -> float | None:
    """Dollars for one call, or None if unknown. Rates can rise with size, so never pass a total."""
    if model.price:
        return (input_tokens * model.price[0] + output_tokens * model.price[1]) / 1e6
    if model.is_builtin:
        return 0.0
    provider = _provider(model.name, model.base_url or "")
    if provider is None:
        return None
    usage = Usage(
        input_tokens=input_tokens,
        cache_read_tokens=min(cached_tokens, input_tokens),
        output_tokens=output_tokens,
    )
    return float(calc_price(usage, model.name, provider_id=provider).total_price)


@cache
def _provider(name: str, base_url: str) -> str | None:
    """Whose price applies: the host's, or behind an unlisted gateway, the model's maker's."""
    if _is_local(urlsplit(base_url).hostname or ""):
        return None  # not free either, since a proxy there may pass calls on to a paid model
    for url in (base_url, None):
        with suppress(LookupError):
            return calc_price(Usage(input_tokens=1), name, provider_api_url=url).provider.id
    return None


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".localhost", ".internal", ".lan"))
