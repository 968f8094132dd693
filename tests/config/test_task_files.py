import json

import pytest

from climbtui.base.errors import BadInput

TASKS = [
    {"task": "Agent", "expect": "007"},
    {"task": "Is it, José?", "expect": "no"},
    {"task": "When", "expect": "12:30"},
    {"task": "Price", "expect": "1.10"},
]
CSV = 'task,expect\nAgent,007\n"Is it, José?",no\nWhen,12:30\nPrice,1.10\n'
YAML = "".join(f"- task: {task['task']}\n  expect: {task['expect']}\n" for task in TASKS)
LINES = "".join(json.dumps(task) + "\n" for task in TASKS).replace('"1.10"', "1.10")
FILES = {
    "t.csv": CSV,
    "t.tsv": "task\texpect\nAgent\t007\nIs it, José?\tno\nWhen\t12:30\nPrice\t1.10\n",
    "t.yaml": YAML,
    "t.jsonl": LINES,
    "t.json": f"[{','.join(LINES.splitlines(keepends=True))}]",
}


@pytest.mark.parametrize("name", FILES)
def test_values_stay_as_typed_however_an_editor_saves_the_file(read, name):
    text = FILES[name]
    for saved in (text, "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.rstrip()):
        assert read(name, saved) == TASKS


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_no_encoding_is_guessed(read, name, encoding):
    with pytest.raises(BadInput, match="Save the file as UTF-8"):
        read(name, FILES[name].replace("\\u00e9", "é").encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\ntask;expect\nAgent;007\nIs it, José?;no\nWhen;12:30\nPrice;1.10\n",
        "Task\n\n" + CSV,
        "Our cases,\n,\n" + CSV + ",\n\n",
        CSV.replace("task,expect", " Task , EXPECT "),
        CSV.replace("\n", ",,\n"),
        CSV.replace("When", "task,expect\nWhen"),
    ],
)
def test_a_spreadsheet_is_read_as_it_was_meant(read, text):
    assert read("t.csv", text) == TASKS


def test_a_cell_that_says_task_is_no_header(read):
    assert read("t.csv", ",task,expect\n0,Name it,task\n") == [{"task": "Name it", "expect": "task"}]


def test_cells_hold_line_breaks_json_and_blanks(read):
    text = 'Question,Expect JSON,match,note\n"Two\nlines","{""ok"": true}",,\n'
    assert read("t.csv", text, ", task_column: question") == [
        {"task": "Two\nlines", "expect_json": {"ok": True}, "note": ""}
    ]


def test_an_exports_blanks_are_no_checks(read):
    row = {"task": 7, "match": "", "start": None, "verify": ["sleep", 0.10], "expect": ""}
    assert read("t.json", json.dumps([row])) == [{"task": "7", "verify": ["sleep", "0.1"], "expect": ""}]


def test_other_yaml_fields_are_numbers_only_if_they_print_the_same(read):
    [fields] = read("t.yaml", "- {task: a, id: 007, v: 1.10, n: 3, ok: no, expect_json: {v: 1.10, ok: true}}")
    assert fields == {"task": "a", "id": "007", "v": "1.10", "n": 3, "ok": "no"} | {
        "expect_json": {"v": 1.1, "ok": True}
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "question,expect\na,b\n", "t.csv has no column `task`.*task_column"),
        ("t.csv", "task,expect\nIs it, José?,no\n", "t.csv:2: this row has more cells"),
        ("t.csv", "task,expect\na,b\nc\n", "t.csv:3: this row has fewer cells"),
        ("t.csv", 'task,expect\n"a,b\nc,d\n', "t.csv:2: not valid CSV"),
        ("t.csv", "task,expect,Expect\na,b,c\n", "`expect` appears twice"),
        ("t.csv", "task,expect,n\na,b,1\nTotal,,1\n", "t.csv:3: this looks like a row of totals"),
        ("t.csv", "task,expect\n", "t.csv holds no task"),
        ("t.xlsx", "PK", "Save its sheet as CSV"),
        ("t.jsonl", '{"task": "a"}\n{"task": "b",}\n', "t.jsonl:2: not valid JSON"),
        ("t.jsonl", '{"task": "a", "expect": "b", "expect": "c"}', "`expect` appears twice"),
        ("t.jsonl", '{"question": "a", "expect": "b"}', "only question, expect.*task_column"),
        ("t.jsonl", '{"task": "a", "note": "\\ud83d"}', "t.jsonl:1: this task holds half of a"),
        ("t.json", '{"task": "a"}', "must hold a list"),
        ("t.json", '[{"task": "a", "expect": NaN}]', "`NaN` is not JSON"),
        ("t.yaml", "- {task: a, expect: 1,000}", "t.yaml:1: `000` has no value"),
        ("t.yaml", "- {task: Hello, world}", "`world` has no value"),
        ("t.yaml", "- task: a\n  expect: #fff", "t.yaml:2: `expect` is empty"),
        ("t.yaml", "- task: a\n  expect: !important news", "t.yaml:2: `!important` is a YAML tag"),
        ("t.yaml", "- Translate: hello", "has no text.*quotes"),
        ("t.yaml", "- task:\xa0a\n  expect: b", "no-break spaces"),
    ],
)
def test_what_could_be_misread_is_refused(read, name, text, message):
    with pytest.raises(BadInput, match=message):
        read(name, text)
