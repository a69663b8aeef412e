"""What the saved tokens were worth, as an estimate, beside what the models cost in all.

A tool result is written to the cache once, and read from it by each later response until a compaction.
"""

from collections.abc import Mapping

from msgspec import Struct
from sqlalchemy import BigInteger, cast, func, select

from rtk_ledger.accounting.prices import Rates, list_rates
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import NET, Totals, matching, ratio, totals_by
from rtk_ledger.settings import Price
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import usage_totals
from rtk_ledger.store.totals import USAGE_MEASURES


class ModelMoney(Struct):
    model: str  # empty for entries with no log to name one
    saved_tokens: int | None  # null where it is unknown
    context_tokens: int  # the saved tokens, once for each response that would have read them
    input_tokens: int  # all that the model was sent, cached or not
    responses: int
    saved_usd: float | None  # null too when the model has no price
    spent_usd: float | None

    @property
    def times_read(self) -> float | None:
        """By how many responses, on average, a saved token would have been read."""
        saved = self.saved_tokens or 0
        return ratio(self.context_tokens, saved) if self.context_tokens * saved > 0 else None


class Money(Struct):
    """The shares are of what there would have been without rtk, over the models that they can be known for."""

    saved_usd: float | None
    spent_usd: float | None
    spend_share: float | None
    input_share: float | None
    break_even_turns: float | None  # responses of average cost that would use up the saving
    responses: int
    unpriced_tokens: int
    models: list[ModelMoney]


def money(ledger: Ledger, where: Filter, prices: Mapping[str, Price]) -> Money:
    measures = (*NET, "written_tokens", "reread_tokens")
    sums = [cast(func.sum(usage_totals.c[name]), BigInteger) for name in USAGE_MEASURES]
    query = select(usage_totals.c.model, *sums).where(*matching(usage_totals, where))
    with ledger.read() as connection:
        saved = {model: each for (model,), each in totals_by(ledger, where, ["model"], measures).items()}
        used = {row[0]: row[1:] for row in connection.execute(query.group_by(usage_totals.c.model))}
    models = [
        _of_model(model, saved.get(model, Totals()), used.get(model, (0,) * len(sums)), _rates(model, prices))
        for model in sorted(saved.keys() | used.keys())
    ]
    models = [each for each in models if each.saved_tokens != 0 or each.input_tokens]
    models.sort(key=lambda each: -abs(each.saved_tokens or 0))
    known = [each for each in models if each.saved_tokens is not None]
    priced = [each for each in models if each.saved_usd is not None]
    worth, spent = sum(each.saved_usd or 0 for each in priced), sum(each.spent_usd or 0 for each in priced)
    responses = sum(each.responses for each in priced)
    context = sum(each.context_tokens for each in known if each.input_tokens)
    sent = sum(each.input_tokens for each in known)
    return Money(
        saved_usd=worth if priced else None,
        spent_usd=spent or None,
        spend_share=ratio(worth, spent + worth) if spent > -worth and spent else None,
        input_share=ratio(context, sent + context) if sent > -context else None,
        break_even_turns=ratio(worth * responses, spent) if worth > 0 and responses else None,
        responses=responses,
        unpriced_tokens=sum(each.saved_tokens or 0 for each in models if each.saved_usd is None),
        models=models,
    )


def _of_model(model: str, saved: Totals, used: tuple[int, ...], rates: Rates | None) -> ModelMoney:
    responses, *tokens = used
    worth = spent = None
    if rates:
        worth = saved.written_tokens * rates.cache_write + saved.reread_tokens * rates.cache_read
        worth = None if saved.unknown else worth
        spent = sum(count * rate for count, rate in zip(tokens, rates, strict=True))
    context = saved.written_tokens + saved.reread_tokens
    return ModelMoney(model, saved.known_saving, context, sum(tokens[:3]), responses, worth, spent)


def _rates(model: str, prices: Mapping[str, Price]) -> Rates | None:
    if (own := prices.get(model)) is None:
        return list_rates(model)
    cached = (own.input if price is None else price for price in (own.cache_write, own.cache_read))
    return Rates(*(price / 1e6 for price in (own.input, *cached, own.output)))
