"""Both official clients against a scripted server. The ledger must always equal its count of calls."""

import socket
import subprocess
import sys
import threading

import pytest

from climbtui.base.errors import Cancelled, CannotRun, TimedOut
from climbtui.config.models import Model, Price
from climbtui.workflow.calls.call import Message
from climbtui.workflow.calls.models import ask_model
from tests.workflow.calls.harness import HANG, Raw, Say, Status

both_apis = pytest.mark.parametrize("api", ["openai", "anthropic"])
PRICES = {"tiny": Price(input=10, output=100, cache_read=1)}
ONE_CALL = 0.0164


@pytest.fixture
def run(new_run, server):
    run = new_run(prices=PRICES)
    yield run
    assert len(run.ledger) == len(server.requests)


@both_apis
def test_an_answer_is_priced_from_its_tokens(api, run, server):
    assert run.ask(server.model(api), path=["flow", "answer"], grading=True) == "ok"
    [call] = run.ledger
    assert call["usage"] == {
        "kind": "reported",
        "inputTokens": 600,
        "outputTokens": 100,
        "cacheReadInputTokens": 400,
    }
    assert call["cost"] == {"kind": "estimated", "usd": pytest.approx(ONE_CALL), "entry": "prices: tiny"}
    assert (call["path"], call["grading"]) == (["flow", "answer"], True)


@pytest.mark.parametrize(
    ("api", "path", "system"),
    [("openai", "/v1/chat/completions", {}), ("anthropic", "/v1/messages", {"system": "Be brief"})],
)
def test_the_request(api, path, system, run, server):
    turns = [Message("system", "Be brief"), Message("user", '{{ x }} $(id) "é"\n')]
    model = server.model(api, "org/llama:8b", temperature=0, max_tokens=8, extra={"top_p": 0.5})
    ask_model(model, turns, run.context)
    messages = [turn._asdict() for turn in turns[len(system) :]]
    settings = {"model": "org/llama:8b", "temperature": 0, "max_tokens": 8, "top_p": 0.5}
    assert (server.requests[0].path, server.requests[0].body) == (
        path,
        {"messages": messages, **settings, **system},
    )


def test_a_servers_own_figure_comes_first(run, server):
    server.script = [Say("ok", usage={"prompt_tokens": 5, "completion_tokens": 5, "cost": 0.25})]
    run.ask(server.model())
    assert run.ledger[0]["cost"] == {"kind": "reported", "usd": 0.25}


def test_no_tokens_or_a_borrowed_name_leave_the_cost_unknown(run, server):
    server.script = [Say("ok", usage={}), Say("ok")]
    run.ask(server.model())
    run.ask(server.model(name="gpt-4o"))
    assert (run.summary.unknown_cost_calls, run.summary.priced_calls) == (2, 0)


@both_apis
@pytest.mark.parametrize("headers", [{}, {"Retry-After": "0.1"}])
def test_a_rate_limit_is_waited_out_and_costs_nothing(api, headers, run, server):
    server.script = [Status(429, headers=headers), Status(429, headers=headers), Say("ok")]
    assert run.ask(server.model(api)) == "ok"
    first, second, third = (request.time for request in server.requests)
    assert second - first >= (0.1 if headers else 0.02)
    assert third - second >= (0.1 if headers else 0.04)
    facts = run.summary.facts()
    assert (facts.rounds, facts.usd, facts.unknown_cost_calls) == (1, pytest.approx(ONE_CALL), 0)
    assert [call.get("failed") for call in run.ledger] == [True, True, None]


@both_apis
@pytest.mark.parametrize(
    ("limit", "calls"),
    [
        (Status(429, headers={"Retry-After": "3600"}), 1),
        (Status(429, "insufficient_quota"), 1),
        (Status(400, "Your credit balance is too low"), 1),
        (Status(402), 1),
        (Status(429, headers={"Retry-After": "0"}), 31),
    ],
)
def test_a_lasting_limit_cannot_run(api, limit, calls, run, server):
    server.script = [limit]
    with pytest.raises(CannotRun, match=f"lasting limit: HTTP {limit.code}") as error:
        run.ask(server.model(api))
    assert (error.value.passing, len(server.requests)) == (False, calls)


FAULTS = {
    "HTTP 500": Status(500),
    "broke off": Raw(b'{"choices": [', missing=50),
    "no whole answer: an empty body": Raw(b""),
    "no whole answer: <html>": Raw(b"<html>"),
    "no whole answer: upstream": Raw(b'{"error": {"message": "upstream"}}'),
}


@both_apis
@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_tried_three_times(api, cause, run, server):
    server.script = [FAULTS[cause], FAULTS[cause], Say("ok"), FAULTS[cause]]
    assert run.ask(server.model(api)) == "ok"
    with pytest.raises(CannotRun, match=cause) as error:
        run.ask(server.model(api))
    assert error.value.passing
    assert (len(server.requests), run.summary.unknown_cost_calls) == (6, 5)


@both_apis
@pytest.mark.parametrize(
    ("code", "advice"), [(401, "`key_env`"), (404, "model's name"), (400, "prompt's length")]
)
def test_a_refusal_is_not_tried_again(api, code, advice, run, server):
    server.script = [Status(code, "the reason")]
    with pytest.raises(CannotRun, match=f"HTTP {code}, the reason.*{advice}") as error:
        run.ask(server.model(api))
    assert (error.value.passing, len(server.requests)) == (False, 1)


@both_apis
def test_a_cut_or_empty_reply_is_the_models_answer(api, run, server):
    server.script = [Say("The capi", cut=True), Say("")]
    assert [run.ask(server.model(api)), run.ask(server.model(api))] == ["The capi", ""]
    assert [call.get("cut") for call in run.ledger] == [True, None]
    cut, empty = (log["message"] for log in run.of("log"))
    assert "was cut" in cut and "was empty" in empty


@both_apis
def test_a_server_that_is_down_cannot_run(api, new_run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        model = Model(f"{api}:tiny", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(CannotRun, match=r"tiny at http://127.0.0.1:\d+ cannot be reached") as error:
            new_run().ask(model)
    assert error.value.passing


@both_apis
@pytest.mark.parametrize(("call_seconds", "run_seconds"), [(0.5, 60), (60, 0.5)])
def test_a_hang_is_never_the_runs_time_out(api, call_seconds, run_seconds, new_run, server):
    server.script = [HANG]
    run = new_run(seconds=run_seconds)
    with pytest.raises(CannotRun, match="gave no answer") as error:
        run.ask(server.model(api, timeout=call_seconds))
    assert error.value.passing
    assert server.hung_up.wait(10)
    assert len(run.ledger) == len(server.requests) == run.summary.unknown_cost_calls == 1


def test_a_run_that_uses_up_its_time_on_answered_calls_times_out(new_run, server):
    server.script = [Say("ok", delay=0.8), Say("ok", delay=0.1)]
    new_run().ask(server.model())
    run = new_run(seconds=0.3)
    with pytest.raises(TimedOut):
        while True:
            run.ask(server.model())


@both_apis
def test_a_stop_ends_the_call_and_its_connection(api, run, server):
    server.script = [HANG]
    threading.Thread(target=lambda: server.hanging.wait(30) and run.processes.stop.set()).start()
    with pytest.raises(Cancelled):
        run.ask(server.model(api))
    assert server.hung_up.wait(10)


def test_a_call_in_flight_does_not_block_exit(server):
    server.script = [HANG]
    program = f"""
import sys
from climbtui.workflow.calls import clients, endpoints
clients.post(endpoints.Server("openai", "http://localhost:{server.server_port}", "", None, False), "/", {{}})
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE) as process:
        try:
            assert server.hanging.wait(60)
            process.stdin.close()
            assert process.wait(30) == 0
        finally:
            process.kill()


def test_a_server_that_takes_no_schema_is_asked_without_one_from_then_on(run, server):
    server.script = [lambda body: Status(400) if "response_format" in body else Say("{}")]
    for _ in range(2):
        assert run.ask(server.model(), json_schema={"type": "object"}) == "{}"
    assert ["response_format" in request.body for request in server.requests] == [True, False, False]
