"""What a call costs, from the audit's own price or genai-prices' offline table."""

from functools import cache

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
    if not _is_listed(model.name):
        return None
    usage = Usage(
        input_tokens=input_tokens,
        cache_read_tokens=min(cached_tokens, input_tokens),
        output_tokens=output_tokens,
    )
    return float(calc_price(usage, model.name).total_price)


@cache
def _is_listed(name: str) -> bool:
    try:
        calc_price(Usage(input_tokens=1), name)
    except LookupError:
        return False
    return True
