"""What a model charges for a token: the user's own price, else the list price that genai-prices bundles."""

from functools import cache
from typing import NamedTuple

# Small enough to stay in a model's lowest price tier.
_PROBE_TOKENS = 1000


class Rates(NamedTuple):
    """US dollars for one token."""

    input: float
    cache_write: float
    cache_read: float
    output: float


@cache
def list_rates(model: str) -> Rates | None:
    """Return None for a model whose price is not known, which is not the same as free."""
    from genai_prices import Usage, calc_price

    probes = [
        Usage(input_tokens=_PROBE_TOKENS),
        Usage(input_tokens=_PROBE_TOKENS, cache_write_tokens=_PROBE_TOKENS),
        Usage(input_tokens=_PROBE_TOKENS, cache_read_tokens=_PROBE_TOKENS),
        Usage(output_tokens=_PROBE_TOKENS),
    ]
    # Agents name a model as its maker, a router or a cloud does. An unknown provider may be the user's own machine.
    provider, _, bare = model.rpartition("/")
    names = [
        (bare, provider or None),
        (model.removeprefix("openrouter/"), "openrouter") if provider else (model, "aws"),
    ]
    for name, provider_id in names if model else ():
        try:
            prices = [calc_price(probe, name, provider_id=provider_id).total_price for probe in probes]
        except (LookupError, ValueError):
            continue
        if any(prices):
            return Rates(*(float(price) / _PROBE_TOKENS for price in prices))
    return None
