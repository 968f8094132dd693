import json
import random

import pytest

from climbtui.base.errors import CannotRun

AWKWARD = '{{ 7*7 }} {% x %} $(touch ran) `touch ran`; $HOME * | it\'s "so" \\n\n\n# é\ue0000\ue001 '


@pytest.mark.parametrize(
    "command",
    [
        ["printf", "%s", "{{ task }}"],
        "printf %s {{ task }}",
        'printf %s "{{ task }}"',
        "printf %s {{ task | default('a | b }}') }}",
        "printf %s '{% if task %}{{ task }}{% endif %}'",
        "sh -c 'printf %s {{ task }}'",
        "sh -c \"printf %s '{{ task }}' | cat\"",
        ["sh", "-c", 'printf %s "{{ task | default("x") }}"'],
        ["env", "-i", "/bin/sh", "-e", "-c", "# don't\nf() { printf %s {{ task }}; }; f"],
        ["bash", "-o", "pipefail", "-ec", 'printf %s "$(printf %s {{ task }})"'],
        ["sh", "-c", 'printf %s "$(printf %s "{{ task }}")"'],
        ["sh", "-c", 'printf %s "$1"', "sh", "{{ task }}"],
        ["sh", "-c", 'test ${#HOME} && printf %s "$CLIMB_TASK"'],
    ],
)
def test_task_text_reaches_a_command_exactly_as_typed(checkout, command):
    assert checkout.run(f"- {{name: s, run: {json.dumps(command)}}}", task=AWKWARD).ending.output == AWKWARD
    assert not (checkout.root / "ran").exists()


def test_task_text_reaches_prompts_and_later_steps_exactly_as_typed(checkout):
    checkout.write({"prompt.md": "<{{ task }}>"})
    steps = """
        - {name: a, ask: {prompt_file: prompt.md}}
        - {name: b, agent: {command: cat, prompt: "{{ steps.a }}"}}
        - {name: c, run: sh -c 'printf %s "$V"', env: {V: "{{ output }}"}}
        - {name: d, review: "Is it {{ task }}?"}
        - {name: e, approval: "Send {{ task }}?"}
    """
    ran = checkout.run(steps, task=AWKWARD)
    assert ran.ending.output == f"<{AWKWARD}>"
    assert f"Is it {AWKWARD}?" in ran.texts("prompt of reviewer-1")[0]
    assert (ran.questions[0].text, ran.questions[0].question) == (f"Send {AWKWARD}?", "Send {{ task }}?")


def test_task_text_stays_text_in_an_agents_arguments(checkout):
    steps = "- {name: s, agent: {command: sh, args: [-c, 'printf %s {{ task }}']}}"
    assert checkout.run(steps, task=AWKWARD).ending.output == AWKWARD


def test_any_text_stays_text_in_every_kind_of_quotes(checkout):
    script = "printf '%s\\0' {{ task }} '<{{ task }}>' \"<{{ task }}>\" \\'{{ task }}\\\""
    checkout.steps(f"- {{name: s, run: [sh, -c, {json.dumps(script)}]}}")
    luck = random.Random(1)
    for _ in range(40):
        task = "".join(luck.choices([*"'\"\\$`(){}[]*?;&|<>#! \n\ta-", "{{", "$("], k=luck.randrange(12)))
        printed = checkout.run(task=task).ending.output.split("\0")
        assert printed == [task, f"<{task}>", f"<{task}>", f"'{task}\"", ""]


@pytest.mark.parametrize(
    "command",
    [
        ["python3", "-c", "print('{{ task }}')"],
        ["uv", "run", "python", "-W", "ignore", "-c", "{{ output }}"],
        ["node", "-e", "console.log('{{ task }}')"],
        ["node", "--eval={{ task }}"],
        ["perl", "-ne", "print '{{ task }}'"],
        ["php", "-r", "{{ task }}"],
        ["sh", "-c", "eval echo {{ task }}"],
        ["sh", "-c", "cd x && sh -c 'echo {{ task }}'"],
        ["sh", "-c", "python -c \"print('{{ task }}')\" | cat"],
        ["bash", "-c", "echo $(( {{ task }} ))"],
        ["sh", "-c", "cat <<END\n{{ task }}\nEND"],
    ],
)
def test_a_value_that_would_become_code_is_refused(checkout, command):
    with pytest.raises(CannotRun, match=r"w\.yaml:4: a value .* Pass it as an argument"):
        checkout.run(f"- {{name: s, run: {json.dumps(command)}}}")


def test_values_that_are_not_text_are_written_as_json(checkout):
    steps = "- name: s\n  run: echo {{ settings.items }} {{ settings.on }} {{ fields.values }} {{ '{{' }}"
    ran = checkout.run(steps, settings={"items": ["é", None], "on": True}, values=1.5)
    assert ran.ending.output == '["é", null] true 1.5 {{\n'


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        ("fields.city", "there is no `city`"),
        ("fields.__class__.__mro__", "unsafe"),
        ("settings.list.append(1)", "unsafe"),
    ],
)
def test_a_template_is_strict_and_sandboxed(checkout, template, problem):
    with pytest.raises(CannotRun, match=f"w.yaml:6: cannot fill the template: .*{problem}"):
        checkout.run(f"- name: s\n  run: echo {{{{ {template} }}}}", settings={"list": []})
