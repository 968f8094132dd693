import pytest

from climbtui.base.errors import BadInput


def sets(config):
    return {task.text: task.set for task in config.tasks}


def sheet(numbers, more=""):
    return {"t.csv": "Question,Answer\n" + "".join(f"What is {n}?,{n}{more}\n" for n in numbers)}


SPLIT = "tasks: {from: t.csv, task_column: question, held_out: %s}"


def test_adding_reordering_or_reanswering_rows_moves_no_task(load):
    before = sets(load(SPLIT % 0.3, sheet(range(0, 2000, 10))))
    after = sets(load(SPLIT % 0.3, sheet(reversed(range(2000)), more=" exactly")))
    assert before.items() <= after.items()
    assert 540 < list(after.values()).count("held_out") < 660


def test_a_larger_share_only_adds_to_the_held_out_set(load):
    small, large = (sets(load(SPLIT % share, sheet(range(100)))) for share in (0.2, 0.5))
    moves = {(small[text], large[text]) for text in small}
    assert moves == {("tuning", "tuning"), ("tuning", "held_out"), ("held_out", "held_out")}


def test_tuning_comes_first_and_each_set_keeps_its_order(load):
    tasks = load(SPLIT % 0.3, sheet(range(30))).tasks
    assert tasks == sorted(tasks, key=lambda task: (task.set != "tuning", int(task.fields["Answer"])))


def test_none_holds_nothing_out(load):
    assert set(sets(load(SPLIT % "none", sheet(range(30)))).values()) == {"tuning"}


def test_a_list_holds_texts_briefs_globs_and_task_files(load, tmp_path):
    files = {
        "one.md": "First\n",
        "more/b.md": "Third\n",
        "more/a.md": "Second\n",
        "t.csv": "task\nFourth\n",
        "t.yaml": "# cases\n- Fifth\n",
        "ticket.json": '{"id": 6}',
    }
    listed = "[Text, one.md, more/*.md, t.csv, t.yaml, ticket.json, {task: one.md}]"
    config = load(f"tasks: {{tuning: {listed}, held_out: none}}", files)
    assert list(sets(config)) == [
        "Text",
        "First",
        "Second",
        "Third",
        "Fourth",
        "Fifth",
        '{"id": 6}',
        "one.md",
    ]
    assert set(config.files) == {tmp_path / name for name in (*files, "climb.yaml")}


def test_a_private_field_is_private_however_each_file_spells_it(load):
    files = {"a.csv": "task,model_answer\na,x\n", "b.csv": "task,Model Answer\nb,y\n"}
    config = load("tasks: {tuning: a.csv, held_out: b.csv, private: [model_answer]}", files)
    assert [task.seen_by_run(config.private) for task in config.tasks] == [{"task": "a"}, {"task": "b"}]


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ("{tuning: [a], held_out: [a]}", "the task `a` appears twice"),
        ("{tuning: [a]}", "no held-out task.*`held_out: none`"),
        ("{held_out: [a]}", "no tuning task"),
        ("{tuning: gone.csv}", "climb.yaml:2: no task file matches `gone.csv`"),
        ("{tuning: [gone.md]}", "there is no file `gone.md`"),
        ("{tuning: [a], held_out: 0.3}", "A share needs `from`"),
        ("{from: [a], tuning: [b]}", "both `from` and `tuning`"),
        ("{from: [a], held_out: 30}", "a share between 0 and 1"),
        ("{from: [{task: a, n: 1}, {task: a, n: 2}]}", "split by text, and has 1 different text"),
        ("{from: [{task: a, reference: b}], held_out: none, private: [refrence]}", "mean `reference`"),
        ("{from: [a], held_out: none, private: [task]}", "which every run needs"),
    ],
)
def test_a_mistake_in_the_sources_is_named(load, tasks, message):
    with pytest.raises(BadInput, match=message):
        load(f"tasks: {tasks}")
