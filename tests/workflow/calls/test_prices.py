import subprocess
import sys

import pytest

from climbtui.config.models import Price
from climbtui.workflow.calls.prices import priced


def call(model, usage=None, **fields):
    usage = {"kind": "reported", "inputTokens": 1000, "outputTokens": 100, **(usage or {})}
    return {"kind": "engine:usage", "model": model, "usage": usage, **fields}


@pytest.mark.parametrize(
    ("event", "entry", "usd"),
    [
        (call("gpt-4o-mini"), "openai/gpt-4o-mini", 0.00021),
        (call("openai/gpt-4o-mini-2024-07-18", cost={"kind": "unknown"}), "openai/gpt-4o-mini", 0.00021),
        (call("gpt-5-codex"), "openai/gpt-5", 0.00225),
        (call("claude-sonnet-4-20250514"), "anthropic/claude-sonnet-4-0", 0.0045),
        (
            call("claude-haiku-4-5", {"cacheReadInputTokens": 10_000, "cacheCreationInputTokens": 2000}),
            "anthropic/claude-haiku-4-5",
            0.005,
        ),
        (call("gpt-5.4", {"inputTokens": 1_000_000, "outputTokens": 0}), "openai/gpt-5.4", 5),
        (
            call("gpt-5.4", {"inputTokens": 1_000_000, "outputTokens": 0}, agent="gemini"),
            "openai/gpt-5.4",
            2.5,
        ),
        (
            call("llama-3.1-8b-instant", baseUrl="https://api.groq.com/openai/v1"),
            "groq/llama-3.1-8b-instant",
            0.000058,
        ),
    ],
)
def test_the_table_prices_what_it_knows(event, entry, usd):
    cost = priced(event, {})["cost"]
    assert cost == {
        "kind": "estimated",
        "usd": pytest.approx(usd, rel=1e-4),
        "entry": f"genai-prices: {entry}",
    }


@pytest.mark.parametrize("name", ["gpt-4o", "openai:gpt-4o"])
def test_the_users_price_comes_first(name):
    event = call("gpt-4o", {"cacheReadInputTokens": 1000})
    assert priced(event, {name: Price(1, 10)})["cost"]["usd"] == pytest.approx(0.003)


@pytest.mark.parametrize(
    "event",
    [
        call("gpt-4o", cost={"kind": "reported", "usd": 0}),
        call("gpt-4o", cost={"usd": 2}),
        call("gpt-4o", baseUrl="http://127.0.0.1:8080/v1"),
        call("gpt-4o", baseUrl="https://gateway.test/v1"),
        call("claude-haiku-4-5-distilled-qwen"),
        call("gpt-oss-20b"),
        call("mistral-7b"),
        call("gpt-999"),
        call(None),
        call(["gpt-4o"]),
        call("gpt-4o", {"inputTokens": 0, "outputTokens": 0}),
        call("gpt-4o", {"inputTokens": -1}),
        call("gpt-4o", {"inputTokens": "many"}),
        call("gpt-4o", {"inputTokens": 10**400}),
        call("gpt-4o", {"outputTokens": None}),
        call("gpt-4o", {"kind": "unknown"}),
        {"kind": "engine:usage", "model": "gpt-4o", "usage": 7, "cost": "free"},
        {**call("gpt-4o"), "kind": "log"},
    ],
)
def test_anything_else_is_left_as_it_is(event):
    assert priced(event, {}) is event


def test_nothing_heavy_is_imported_until_it_is_needed():
    program = """
import sys
from climbtui.workflow.calls import agents, prices, rubric
prices.priced({"kind": "engine:usage", "model": "gpt-4o", "usage": {"kind": "unknown"}}, {})
print({"genai_prices", "openai", "anthropic", "asyncio", "jinja2"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
