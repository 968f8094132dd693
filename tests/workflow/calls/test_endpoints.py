import pytest

from climbtui.base.errors import BadInput, CannotRun
from climbtui.config.convert import convert
from climbtui.config.document import parse_document
from climbtui.config.models import AgentRef, Model, ModelRef
from climbtui.workflow.calls import wire
from climbtui.workflow.calls.endpoints import locate
from tests.workflow.calls.harness import Status

both_apis = pytest.mark.parametrize("api", ["openai", "anthropic"])
KEYS = {"OPENAI_API_KEY": "secret-openai", "ANTHROPIC_API_KEY": "secret-anthropic"}


@pytest.mark.parametrize(
    ("model", "found"),
    [
        (Model("gpt-5"), ("https://api.openai.com/v1", "secret-openai", "gpt-5")),
        (Model("claude-haiku-4-5"), ("https://api.anthropic.com", "secret-anthropic", "claude-haiku-4-5")),
        (Model("openai:ft:gpt-4o:x"), ("https://api.openai.com/v1", "secret-openai", "ft:gpt-4o:x")),
        (
            Model("gpt-5", "https://api.openai.com/v1/"),
            ("https://api.openai.com/v1", "secret-openai", "gpt-5"),
        ),
        (Model("llama3:8b", "http://127.0.0.1:1/v1"), ("http://127.0.0.1:1/v1", "", "llama3:8b")),
        (
            Model("anthropic/x", "https://api.openai.com.test"),
            ("https://api.openai.com.test", "", "anthropic/x"),
        ),
    ],
)
def test_where_a_name_leads(model, found):
    server, name = locate(model, KEYS)
    assert (server.url, server.key, name) == found


@pytest.mark.parametrize(
    ("model", "fix"),
    [
        (Model("gpt-5"), "Set OPENAI_API_KEY"),
        (Model("anthropic:x"), "Set ANTHROPIC_API_KEY"),
        (Model("x", "http://127.0.0.1:1", key_env="OTHER_KEY"), "Set OTHER_KEY"),
        (Model("anthropic/claude-haiku-4-5"), "Write `anthropic:claude-haiku-4-5`"),
    ],
)
def test_what_is_missing_is_named(model, fix):
    with pytest.raises(CannotRun, match=fix):
        locate(model, {})


def test_openai_itself_gets_the_newer_name_for_max_tokens():
    model = Model("gpt-5", max_tokens=9)
    _, body = wire.request(*locate(model, KEYS), model, [])
    assert body == {"model": "gpt-5", "messages": [], "max_completion_tokens": 9}


@both_apis
def test_no_secret_goes_to_another_server(api, new_run, server, monkeypatch):
    ambient = {
        f"{api.upper()}_CUSTOM_HEADERS": "X-Gateway: secret-gateway\nAuthorization: secret-header",
        "ANTHROPIC_AUTH_TOKEN": "secret-token",
        "OPENAI_ORG_ID": "secret-org",
    }
    for name, value in (KEYS | ambient).items():
        monkeypatch.setenv(name, value)
    run = new_run(env=KEYS | ambient | {"MINE": "my-own-key"})
    run.ask(server.model(api))
    run.ask(server.model(api, key_env="MINE"))
    assert "secret" not in str(server.requests)
    assert [request.headers.get("authorization") for request in server.requests] == [
        None,
        "Bearer my-own-key",
    ]


@both_apis
def test_the_runs_own_variables_give_the_server_and_key(api, new_run, server, monkeypatch):
    monkeypatch.setenv(f"{api.upper()}_API_KEY", "of-this-process")
    new_run(env=KEYS | {f"{api.upper()}_BASE_URL": server.base_url(api)}).ask(f"{api}:tiny")
    assert f"secret-{api}" in str(server.requests[0].headers)
    assert "of-this-process" not in str(server.requests)


@both_apis
def test_a_redirect_is_not_followed(api, run, server):
    server.script = [Status(307, headers={"Location": f"{server.url}/elsewhere"})]
    with pytest.raises(CannotRun, match="HTTP 307"):
        run.ask(server.model(api))
    assert len(server.requests) == 1


def test_a_bad_key_is_named_and_not_shown(new_run, server):
    server.script = [Status(401, "Wrong key: secret-openai")]
    with pytest.raises(CannotRun, match=r"Wrong key: \[secret OPENAI_API_KEY\]. Check OPENAI_API_KEY"):
        new_run(env=KEYS).ask(server.model(key_env="OPENAI_API_KEY"))


@pytest.mark.parametrize(
    ("schema", "text", "fix"),
    [
        (ModelRef, "name: x\nbase_url: localhost:80", "2: `base_url`: it must be like http"),
        (ModelRef, "name: x\nkey_env: sk-proj-123", "2: `key_env`: give the name of the variable"),
        (ModelRef, "name: x\ntemperature: warm", "2: `temperature` must be a number"),
        (ModelRef, "name: x\nmax_tokens: 0", "2: `max_tokens` must be a whole number"),
        (ModelRef, "name: x\nextra: {stream: true}", "2: `extra`: climbtui sets `stream`"),
        (ModelRef, "name: scripted", "1: `name`: name a model"),
        (AgentRef, "name: codx", "1: `name`: .* Did you mean `codex`"),
        (AgentRef, "command: aider\nmodel: x", "2: `model`: only a named agent"),
        (AgentRef, "args: [x]", "1: give a `name`"),
    ],
)
def test_a_mistake_in_a_file_names_its_line(schema, text, fix):
    with pytest.raises(BadInput, match=f"flow.yaml:{fix}"):
        convert(parse_document(text, "flow.yaml"), schema)


@pytest.mark.parametrize(
    "url",
    ["127.0.0.1", "http://127.0.0.1:abc", "http://127.0.0.1:99999", "http://[::1", "http://me:pw@127.0.0.1"],
)
def test_a_malformed_address_is_refused_unseen(url):
    with pytest.raises(ValueError, match="it must be like"):
        Model("x", url)
    with pytest.raises(CannotRun, match=r"^OPENAI_BASE_URL: it must be like [^@]*$"):
        locate(Model("x"), {"OPENAI_BASE_URL": url})
