"""Tokens and dollars."""

from functools import cache
from typing import NamedTuple

from labeltui.model.call import Spending
from labeltui.model.judge import ModelConfig
from labeltui.text.catalogue import t

TOKENS_PER_CALL = 217


def _tokens(text: str, per_ascii: float, per_other: float) -> float:
    plain = len(text.encode("ascii", "ignore"))
    return per_ascii * plain + per_other * (len(text) - plain)


def likely_tokens(text: str) -> float:
    """An estimate, fitted to a recorded gpt-4o-mini run on Japanese comments."""
    return _tokens(text, 0.25, 0.85)


def fewest_tokens(text: str) -> float:
    """A lower bound, even for a tokenizer made for the text's language."""
    return _tokens(text, 0.125, 0.24)


class Cache(NamedTuple):
    """How many of the input tokens the endpoint read from its cache, and wrote to it."""

    read: int = 0
    written: int = 0


_NO_CACHE = Cache()


def cost_of(
    llm: ModelConfig, tokens_in: int | None, tokens_out: int | None, cached: Cache = _NO_CACHE
) -> float | None:
    """In dollars. None when unknown, which is not the same as free."""
    if tokens_in is None or tokens_out is None:
        return None
    if llm.price:
        return (tokens_in * llm.price[0] + tokens_out * llm.price[1]) / 1e6
    if not _is_listed(llm.base_url, llm.model):
        return None
    return _listed_cost(llm.base_url, llm.model, tokens_in, tokens_out, cached)


@cache
def _is_listed(base_url: str, model: str) -> bool:
    # The price list takes half a second to load, and holds only https services.
    return base_url.startswith("https:") and _listed_cost(base_url, model, 1, 1) is not None


def _listed_cost(
    base_url: str, model: str, tokens_in: int, tokens_out: int, cached: Cache = _NO_CACHE
) -> float | None:
    from genai_prices import Usage, calc_price

    read = min(cached.read, tokens_in)
    usage = Usage(
        input_tokens=tokens_in,
        output_tokens=tokens_out,
        cache_read_tokens=read,
        cache_write_tokens=min(cached.written, tokens_in - read),
    )
    try:
        # Without the address, a local model would get the price of a hosted one of its name.
        return float(calc_price(usage, model, provider_api_url=base_url).total_price)
    except LookupError:
        return None


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${max(amount, 0.0001):.4f}"


def cost_text(spending: Spending) -> str:
    if not spending.unpriced:
        return dollars(spending.cost)
    if spending.cost:
        return t("{cost} and an unknown rest", cost=dollars(spending.cost))
    return t("unknown")
