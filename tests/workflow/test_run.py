import sys

import pytest

from climbtui.base.errors import CannotRun, TimedOut
from climbtui.workflow.context import Ending


def test_the_output_is_that_of_the_last_step_that_does_work(checkout):
    ran = checkout.run("""
        - {name: first, run: echo one}
        - {name: second, run: "echo {{ output }} {{ steps.first }} two"}
        - {name: test, check: echo ignored}
    """)
    assert ran.ending == Ending("pass", "one one two\n")
    assert ran.started() == ["first", "second", "test"]
    assert ran.events[0]["kind"] == "run:declare"


def test_the_first_required_failure_ends_the_run_and_the_record_says_why(checkout):
    ran = checkout.run("""
        - {name: lint, check: "false", optional: true}
        - {name: test, check: sh -c 'echo 1 failed; echo boom >&2; exit 3'}
        - {name: never, run: "true"}
    """)
    assert (ran.ending.status, ran.ending.cause) == ("fail", None)
    assert ran.ending.summary == 'test: `sh -c "echo 1 failed; echo boom >&2; exit 3"` exited 3: boom'
    assert ran.started() == ["lint", "test"]
    assert ran.of("condition:result")[1]["result"]["output"] == "1 failed\nboom\n"


@pytest.mark.parametrize(
    ("script", "status", "cause"),
    [("exit 2", "fail", "crash"), ("kill -9 $$", "fail", "signal"), ("exit 75", "paused", None)],
)
def test_how_a_command_ends(checkout, script, status, cause):
    ran = checkout.run(f"- {{name: work, run: [sh, -c, 'echo part; echo why >&2; {script}']}}")
    assert (ran.ending.status, ran.ending.cause) == (status, cause)
    assert ran.of("job:end")[0]["outcome"]["status"] == status
    if status == "fail":
        assert (ran.ending.output, ran.texts("stderr")) == ("part\n", ["why\n"])


@pytest.mark.parametrize("keys", ["run: %s", "check: {not: %s}", "run: 'true', when: %s"])
def test_neither_optional_nor_not_hides_a_pause_or_an_outage(checkout, keys):
    step = f"- {{name: s, optional: true, {keys}}}"
    assert checkout.run(step % "[sh, -c, exit 75]").ending.status == "paused"
    with pytest.raises(CannotRun, match="exited 69") as outage:
        checkout.run(step % "[sh, -c, exit 69]")
    assert outage.value.passing
    with pytest.raises(CannotRun, match=r"^w\.yaml:4: cannot start `no-such-program`") as absent:
        checkout.run(step % "no-such-program")
    assert not absent.value.passing


def test_a_workflow_that_does_not_load_cannot_run(checkout):
    with pytest.raises(CannotRun, match=r"does not load: w\.yaml:4"):
        checkout.run("- {name: s, rnu: 'true'}")


def test_a_time_out_passes_through(checkout):
    with pytest.raises(TimedOut):
        checkout.run("- {name: s, run: sleep 20, optional: true}", seconds=0.2)


def test_when_skips_a_step_and_is_no_protection(checkout):
    ran = checkout.run("""
        - {name: skipped, check: "false", when: test -f absent}
        - {name: kept, check: "true", when: {not: test -f absent}}
    """)
    assert ran.ending.status == "pass"
    assert ran.labels() == {("check", "w/kept: kept (true)"), ("check", "w/kept: kept requires (true)")}
    skip = ran.of("dag:node")[0]
    assert (skip["phase"], skip["node"], skip["terms"]["when"]) == ("skip", "skipped", "(test -f absent)")


@pytest.mark.parametrize(
    ("check", "met", "commands"),
    [
        ("always", True, []),
        ("{not: always}", False, []),
        ("{all: [true, false, echo]}", False, ["true", "false"]),
        ("{any: [false, true, echo]}", True, ["false", "true"]),
        ("{any: [always, false]}", True, []),
        ("{not: {all: [true, {any: [false, [test, a]]}]}}", False, ["true", "false", "test"]),
    ],
)
def test_combined_checks_stop_once_settled(checkout, check, met, commands):
    ran = checkout.run(f"- {{name: c, check: {check}}}")
    result = ran.of("condition:result")[0]["result"]
    assert (ran.ending.status == "pass", result["met"]) == (met, met)
    assert [command["command"] for command in result["commands"]] == commands


def test_a_check_reads_the_output_on_stdin(checkout):
    steps = "- {name: say, run: 'echo {{ task }}'}\n- {name: test, check: grep -qx yes}"
    assert [checkout.run(steps, task=task).ending.status for task in ("yes", "no")] == ["pass", "fail"]


def test_nested_files_inherit_and_find_their_files_beside_them(checkout):
    checkout.write(
        {
            "a/b/marker": "",
            "parts/prompt.md": "{{ settings.word }} {{ output }}",
            "parts/inner.yaml": """
                name: inner
                steps:
                  - {name: show, run: sh -c 'ls; echo $X$Y', cwd: b, env: {Y: inner}}
                  - {name: say, ask: {prompt_file: prompt.md}}
                  - {name: test, check: always}
            """,
        }
    )
    ran = checkout.run(
        """
        - {name: part, workflow: parts/inner.yaml, cwd: a, env: {X: "{{ task }}-", Y: outer}}
        - {name: test, check: always}
        """,
        settings={"word": "saw"},
    )
    assert ran.ending.output == "saw marker\nthe task-inner"
    assert ran.labels() == {("check", "w/part/inner/test: test"), ("check", "w/test: test")}


@pytest.mark.parametrize(("cwd", "problem"), [("..", "outside the repository"), ("nowhere", "no folder")])
def test_cwd_must_be_a_folder_of_the_checkout(checkout, cwd, problem):
    with pytest.raises(CannotRun, match=f"w.yaml:4: .*{problem}"):
        checkout.run(f"- {{name: s, run: 'true', cwd: {cwd}}}")


def test_ask_sends_the_system_prompt_and_earlier_turns(checkout):
    ran = checkout.run("""
        - name: answer
          ask:
            system: Be brief.
            turns: [{user: France, assistant: Paris}]
    """)
    assert ran.ending.output == "Be brief.\n\nFrance\n\nParis\n\nthe task"
    assert ran.texts("prompt") == [
        "[system]\nBe brief.\n\n[user]\nFrance\n\n[assistant]\nParis\n\n[user]\nthe task"
    ]
    assert ran.summary.usd == 0.01


@pytest.mark.parametrize(
    ("model", "value"),
    [
        ("'{{ settings.m }}'", "scripted:other.yaml"),
        ("'{{ settings.m }}'", {"name": "scripted:other.yaml", "temperature": 0.5}),
        (
            "{name: 'scripted:{{ settings.m.file }}', timeout: '{{ settings.m.t }}'}",
            {"file": "other.yaml", "t": 5},
        ),
    ],
)
def test_the_settings_choose_the_model(checkout, model, value):
    checkout.write({"other.yaml": "replies: [{say: other}]"})
    assert (
        checkout.run(f"- {{name: a, ask: {{model: {model}}}}}", settings={"m": value}).ending.output
        == "other"
    )


@pytest.mark.parametrize(
    "agent",
    ["'{{ settings.agent }}'", "sh agent.sh {{ task }}", "{command: sh agent.sh, args: ['{{ task }}']}"],
)
def test_a_scripted_agent_gets_its_prompt_arguments_folder_and_variables(checkout, agent):
    checkout.write({"sub/agent.sh": 'echo "$(cat)|$1|$X"'})
    steps = f"""
        - name: code
          agent: {agent}
          cwd: sub
          env: {{X: x}}
        - {{name: later, check: sh -c 'test -z $X'}}
    """
    ran = checkout.run(steps, settings={"agent": {"command": "sh agent.sh 'the task'"}})
    assert ran.ending == Ending("pass", "the task|the task|x\n")


def test_an_agent_that_fails_fails_the_run(checkout):
    ran = checkout.run("- {name: code, agent: 'false'}\n- {name: later, run: 'true'}")
    assert (ran.ending.status, ran.started()) == ("fail", ["code"])


def test_a_long_output_is_whole_in_the_run_and_clipped_in_the_record(checkout):
    ran = checkout.run(f"- {{name: s, run: ['{sys.executable}', -c, print('x' * 300_000)]}}")
    assert len(ran.ending.output) == 300_001
    assert "280,001 characters left out" in ran.texts("output")[0]
