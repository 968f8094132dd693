import subprocess
import sys

import pytest

from climbtui.base.errors import BadInput
from climbtui.workflow.load import load_workflow
from tests.workflow.checkout import Checkout

WORK = "- name: a\n  run: 'true'\n"  # lines 5 and 6


def load(checkout):
    return load_workflow(checkout.root / "w.yaml", checkout.root)


def mistake_in(checkout):
    with pytest.raises(BadInput) as error:
        load(checkout)
    assert str(checkout.root) not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(
    ("steps", "line", "fix"),
    [
        ("- name: a\n  chekc: pytest", 6, "Did you mean `check`?"),
        ("- name: a\n  run: {{ task }}", 6, "Put quotes round text"),
        ("- name: a\n   run: x", 6, "Check the indentation"),
        ("- run: x", 5, "`steps.name` is missing. Add it"),
        ("- name: a", 5, "give one of `run`, `ask`"),
        ("- name: a\n  run: x\n  check: y", 7, "cannot stand beside `run`. Keep one"),
        ("- name: a/b\n  run: x", 5, "use up to 80 characters"),
        ("- name: t (pytest)\n  check: always", 5, "use up to 80 characters"),
        (WORK + WORK, 7, "two steps are called `a`. Rename one"),
        ("- name: a\n  run: cat {{ task }} | wc", 6, "Write: sh -c 'cat {{ task }} | wc'"),
        ("- name: a\n  run: []", 5, "Name a program"),
        ("- name: a\n  check:\n    all:\n      - x\n      - y && z", 9, "Write: sh -c"),
        ("- name: a\n  check:\n    all: []", 7, "Give it a command"),
        ("- name: a\n  run: x\n  env: {A=B: c}", 7, "Use letters"),
        ("- name: a\n  run:\n    - echo\n    - '{{ tsak }}'", 8, "Did you mean `task`?"),
        ("- name: a\n  ask: |\n    One\n    {{ city }}", 8, "write `fields.city`"),
        ("- name: a\n  ask: x {{ task.city }}", 6, "Write `fields.city`"),
        ("- name: a\n  ask: x {{ tone }}", 6, "Write `settings.tone`"),
        ("- name: a\n  ask: x {{ settings.tones }}", 6, "Did you mean `tone`?"),
        ("- name: a\n  ask: x {{ settings.tone / 2 }} {{ task", 6, "not a valid template"),
        ("- name: a\n  run: x {{ settings.tone / 2 }}", 6, "cannot fill the template"),
        ("- name: a\n  ask: x {{ task | shout }}", 6, "No filter named 'shout'"),
        ("- name: a\n  ask: x {% include 'b' %}", 6, "Use `prompt_file`"),
        ("- name: a\n  run: sh -c '{% if task %}x{% endif %}'", 6, "Use the shell's own `if`"),
        (WORK + "- name: b\n  ask: x {{ steps.aa }}", 8, "Did you mean `a`?"),
        ("- name: a\n  ask:\n    prompt_file: gone.md", 7, "Check the name, and that git tracks it"),
        ("- name: a\n  ask:\n    prompt_file: ../outside.md", 7, "Name a file inside it"),
        ("- name: a\n  ask:\n    prompt_file: link.md", 7, "Name a file inside it"),
        ("- name: a\n  ask:\n    model: '{{ task }}'", 7, "Use `settings`"),
        ("- name: a\n  ask:\n    model: openai", 7, "name a model, such as"),
        (
            "- name: a\n  ask:\n    model:\n      name: m\n      temperature: '{{ settings.tone }}'",
            9,
            "a number",
        ),
        ("- name: a\n  agent: {name: cluade}", 6, "Did you mean `claude`?"),
        ("- name: a\n  agent: x | y", 6, "Write: sh -c"),
        ("- name: a\n  workflow: w.yaml", 6, "w.yaml → w.yaml. Use a `loop`"),
        (WORK + "- name: r\n  review:\n    prompt: p\n    send_back: aa", 10, "Did you mean `a`?"),
        ("- name: r\n  review: {prompt: p, send_back: r}", 6, "Put the work before its review"),
        ("- name: r\n  review: {prompt: p, max: 2}", 6, "need `send_back`"),
        ("- name: r\n  review:\n    panel:\n      - prompt: p\n      - name: b", 9, "give a `prompt`"),
        ("- name: r\n  review:\n    prompt: p\n    panel: []", 8, "Give it a reviewer"),
        ("- name: r\n  review:\n    prompt: p\n    panel: [{name: a}, {name: a}]", 8, "Rename one"),
        ("- name: r\n  review:\n    prompt: p\n    pass_mark: 2", 8, "Use 1 to 1"),
        ("- name: r\n  review:\n    prompt: p\n    pass_mark: 0", 8, "at least 1"),
        ("- name: r\n  review:\n    person: Good?\n    model: m", 8, "cannot stand beside `person`"),
        ("- name: l\n  loop:\n    steps: [{name: a, run: x}]", 7, "Give it `until`, `review` or both"),
        ("- name: l\n  loop:\n    steps: [{name: a, run: x}]\n    until: x\n    max: 0", 9, "at least 1"),
        (
            "- name: l\n  loop:\n    steps: [{name: a, run: x}]\n    until: x\n    max: '{{ 1 - 1 }}'",
            9,
            "least 1",
        ),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_fix(checkout, steps, line, fix):
    (checkout.root.parent / "outside.md").write_text("private")
    (checkout.root / "link.md").symlink_to("../outside.md")
    checkout.steps(steps, {"tone": "warm"})
    message = mistake_in(checkout)
    assert message.startswith(f"w.yaml:{line}: ")
    assert fix in message


@pytest.mark.parametrize(
    ("name", "text", "start"),
    [
        ("sub/p.md", "one\ntwo {{ tsak }}", "sub/p.md:2: a template has no `tsak`"),
        ("sub/inner.yaml", "name: i\nsteps:\n- {name: a, asks: x}", "sub/inner.yaml:3: unknown key"),
        ("settings.json", '{\n"a": 1\n"b": 2}', "settings.json:3: not valid JSON"),
        ("settings.json", '{"a": 1,\n"a": 2}', "settings.json:2: `a` appears twice"),
        ("settings.json", "[]", "settings.json:1: settings must be a mapping"),
        ("w.yaml", "name: w\nsteps:\n- {name: a, ask: x}", "w.yaml:3: step `a` needs a model"),
        (
            "w.yaml",
            "name: w\nsteps:\n- {name: a, run: '{{ settings.a }}'}",
            "w.yaml:3: the workflow names no",
        ),
        ("w.yaml", "name: w\nsettings: {a: 1}", "w.yaml:2: `settings` must be text"),
        ("w.yaml", "name: w\nsteps: []", "w.yaml:2: `steps`: the list is empty"),
        ("w.yaml", "- a", "w.yaml:1: the file must be a mapping"),
        ("sub/p.md", "\0", "sub/p.md holds NUL bytes"),
    ],
)
def test_a_mistake_in_any_of_the_files_is_placed_there(checkout, name, text, start):
    checkout.steps("- {name: n, workflow: sub/inner.yaml}", {})
    checkout.write(
        {"sub/inner.yaml": "name: i\nsteps: [{name: a, ask: {prompt_file: p.md}}]", "sub/p.md": "x"}
    )
    load(checkout)
    checkout.write({name: text})
    assert mistake_in(checkout).startswith(start)


def nest(checkout, depth, copies):
    for level in range(depth):
        steps = [{"name": f"s{n}", "workflow": f"{level + 1}.yaml"} for n in range(copies)]
        checkout.write({f"{level}.yaml" if level else "w.yaml": {"name": "w", "steps": steps}})
    checkout.write({f"{depth}.yaml": {"name": "w", "steps": [{"name": "end", "run": "echo deep"}]}})


def test_nesting_has_limits(checkout):
    nest(checkout, 8, 1)
    assert checkout.run().ending.output == "deep\n"
    nest(checkout, 9, 1)
    assert mistake_in(checkout).startswith("8.yaml:1: loops and workflows nest over 8 deep")
    nest(checkout, 8, 10)
    assert "over 500 steps" in mistake_in(checkout)


def test_yaml_settings_and_a_default_for_a_missing_one(checkout):
    step = {"name": "s", "run": "echo {{ settings.a.b }} {{ settings.c | default(3) }}"}
    checkout.write({"s.yaml": "a: {b: no}", "w.yaml": {"name": "w", "settings": "s.yaml", "steps": [step]}})
    assert checkout.run().ending.output == "no 3\n"


def test_checkouts_with_the_same_files_share_one_workflow(checkout, tmp_path):
    other = Checkout(tmp_path / "other")
    for each in (checkout, other):
        each.steps("- {name: a, ask: {prompt_file: p.md}}")
        each.write({"p.md": "same"})
    assert load(checkout) is load(other)
    other.write({"p.md": "edited"})
    assert [each.run().ending.output for each in (checkout, other, checkout)] == ["same", "edited", "same"]


def test_jinja_is_imported_only_for_a_template(checkout):
    script = (
        "import pathlib, sys, climbtui.workflow.run as run;"
        "run.load_workflow(pathlib.Path('w.yaml'), pathlib.Path.cwd()); print('jinja2' in sys.modules)"
    )
    for command, imported in (("echo", "False"), ("echo {{ task }}", "True")):
        checkout.steps(f"- name: a\n  run: {command}")
        assert (
            subprocess.check_output([sys.executable, "-c", script], cwd=checkout.root, text=True).strip()
            == imported
        )


@pytest.mark.parametrize("name", ["cafe\u0301", "जाँच", "lint & test ✅"])
def test_a_step_may_be_named_in_any_script(checkout, name):
    checkout.write({"w.yaml": {"name": "w", "steps": [{"name": name, "check": "true"}]}})
    [declared] = load_workflow(checkout.root / "w.yaml", checkout.root).declaration["events"]
    assert declared["label"] == name
