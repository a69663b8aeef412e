import pytest

from rtk_ledger.accounting.prices import list_rates
from rtk_ledger.ingest.refresh import refresh
from rtk_ledger.ingest.writer import Labels, store_evidence
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.money import money
from rtk_ledger.records import SECOND, Call, Output, RtkRow, Turn
from rtk_ledger.settings import Price
from rtk_ledger.store.fact_forms import pack
from tests.builders import NOON, PROJECT

OWN = {"local": Price(input=10, output=50, cache_write=12, cache_read=1)}


def session(ledger, model, later, raw=1100, at=NOON):
    """One call with `raw` tokens cut to 100, then the `later` turns, each sent 10,000 cached tokens."""
    output = Output(400, 100, 400, 400)
    names = "claude-code", model, model, model, model
    facts = [
        Call(*names, at, at + SECOND, PROJECT, PROJECT, "cargo test", "rtk cargo test", "rewritten", output)
    ]
    for number, kind in enumerate(later):
        turn = Turn(
            "claude-code", f"{model}{number}", model, at + (2 + number) * SECOND, PROJECT, model, kind
        )
        turn.cache_read_tokens = 10_000 * (kind == "response")
        facts.append(turn)
    row = RtkRow((at + 500) * 1000, raw, 100, 0, raw - 100, "cargo test", "cargo", "filter", PROJECT, 0)
    with ledger.write() as connection:
        store_evidence(connection, Labels("laptop"), [pack(fact, "laptop") for fact in facts], [row])
    refresh(ledger)


def test_a_saved_token_is_written_once_and_read_until_the_compaction(ledger):
    session(ledger, "local", ["response"] * 3 + ["compaction"] + ["response"] * 2)
    found = money(ledger, Filter(), OWN)
    assert found.saved_usd == pytest.approx(1000 * (12 + 2 * 1) / 1e6)
    assert found.spent_usd == pytest.approx(0.05)
    assert found.spend_share == pytest.approx(0.014 / 0.064)
    assert found.input_share == pytest.approx(3000 / 53_000)
    assert found.break_even_turns == pytest.approx(1.4)


def test_a_loss_costs_money_and_has_no_break_even(ledger):
    session(ledger, "local", ["response"], raw=50)
    found = money(ledger, Filter(), OWN)
    assert found.saved_usd == pytest.approx(-50 * 12 / 1e6)
    assert found.break_even_turns is None


def test_an_unknown_model_is_unpriced_and_not_free(ledger):
    session(ledger, "nobody-knows", ["response"])
    assert money(ledger, Filter(), OWN).saved_usd is None
    session(ledger, "local", ["response"], at=NOON + 60 * SECOND)
    found = money(ledger, Filter(), OWN)
    assert (found.saved_usd, found.unpriced_tokens) == (pytest.approx(0.012), 1000)
    assert {each.model: each.saved_usd is None for each in found.models} == {
        "local": False,
        "nobody-knows": True,
    }


def test_the_users_price_outranks_the_list(ledger):
    session(ledger, "claude-sonnet-4-5", ["response"] * 2)
    assert money(ledger, Filter(), {}).saved_usd == pytest.approx(1000 * (3.75 + 0.3) / 1e6)
    own = {"claude-sonnet-4-5": Price(input=1, output=1)}
    assert money(ledger, Filter(), own).saved_usd == pytest.approx(1000 * 2 / 1e6)


@pytest.mark.parametrize(
    "name",
    ["claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4.5", "openrouter/anthropic/claude-sonnet-4.5"],
)
def test_a_model_is_priced_under_each_of_its_names(name):
    assert list_rates(name).input == pytest.approx(3e-6)


@pytest.mark.parametrize("name", ["ollama/deepseek-r1", "ollama/gpt-oss-20b", "lmstudio/qwen3-32b"])
def test_a_model_on_the_users_own_machine_gets_no_clouds_price(name):
    assert list_rates(name) is None
