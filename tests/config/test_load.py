import json

import pytest

from climbtui.base.errors import BadInput
from climbtui.config.values import parse_settings

TASKS = "tasks: {tuning: [a], held_out: [b]}\n"


def test_a_keys_type_decides_how_its_value_is_read(load):
    settings = load(TASKS + "run: [echo, 007, no, 12:30]\nhistory: no\nseed: 007\nsetup:\n").settings
    assert settings.run == ["echo", "007", "no", "12:30"]
    assert (settings.history, settings.seed, settings.setup) == (False, 7, None)


def test_tasks_can_share_fields_through_a_merge(load):
    config = load(
        "tasks:\n tuning: [&a {task: a, expect: x, n: 1}]\n held_out: [{<<: [{n: 2}, *a], task: b}]"
    )
    assert config.tasks[1].fields == {"task": "b", "expect": "x", "n": 2}


@pytest.mark.parametrize("options", [{}, {"indent": "\t"}, {"separators": (",", ":"), "ensure_ascii": False}])
def test_an_auto_file_may_be_json_as_any_program_writes_it(load, tmp_path, options):
    allowed = ["007", "né 😀", 1e-05, 2**70, True, None]
    policy = {"settings": {"file": "s.json", "may": {"tone": {"oneOf": allowed}}}}
    config = load(TASKS + "auto: auto.json", {"auto.json": json.dumps(policy, **options)})
    assert config.settings.auto.settings.may["tone"].one_of == allowed
    assert tmp_path / "auto.json" in config.files


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("protects: [a]", "climb.yaml:3: unknown key `protects`. Did you mean `protect`"),
        ("jobs: 2\njobs: 3", "climb.yaml:4: `jobs` appears twice"),
        ("timeout: 30m", "`timeout` must be a number"),
        ("timeout: nan", "`timeout` must be a number"),
        ("protect: tests/**", "`protect` must be a list"),
        ("budget:\n\tusd: 5", "Indent with spaces"),
        ("auto:\n settings:\n  file:", "climb.yaml:5: `auto.settings.file` is empty"),
        ("auto: gone.json", "Cannot read .*gone.json"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, line, message):
    with pytest.raises(BadInput, match=message):
        load(TASKS + line)


def test_settings_stay_as_typed():
    settings = parse_settings(
        "id: 007\nreply: no\nat: 12:30\nheat: 0.3\nstrict: true\nday: 2024-01-02", "s.yaml"
    )
    assert settings == {"id": "007", "reply": "no", "at": "12:30", "heat": 0.3, "strict": True} | {
        "day": "2024-01-02"
    }
