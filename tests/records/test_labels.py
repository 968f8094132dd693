import pytest
from hypothesis import given
from hypothesis import strategies as st

from climbtui.records.events import typed
from climbtui.records.labels import command_line, protections_in

T, L, OTHER = {"command": "t", "args": []}, {"command": "l", "args": []}, {"other": True}


def names(result, path=()):
    event = typed({"kind": "loop:condition", "which": "until", "path": list(path), "result": result})
    return {shown.protection.label for shown in protections_in(event) if shown.ran}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"met": True}, {"until"}),
        ({"command": T}, {"until (t)", "until requires (t)"}),
        ({"commands": [T], "requires": {"all": [T]}}, {"until (t)", "until requires (t)"}),
        (
            {"commands": [T], "requires": {"all": [T, L]}},
            {"until (t)", "until requires (t)", "until requires (l)"},
        ),
        (
            {"commands": [T, L], "requires": {"any": [T, L]}},
            {"until (t)", "until (l)", "until requires any((t), (l))"},
        ),
        ({"commands": [], "requires": {"any": [OTHER, T]}}, {"until requires any(other, (t))"}),
        ({"commands": [T], "requires": {"not": T}}, {"until (t)", "until requires not((t))"}),
        ({"requires": {"quorum": 1, "of": [T, L]}}, {"until requires quorum(1, (t), (l))"}),
        ({"requires": {"quorum": 2, "of": [T, L]}}, {"until requires (t)", "until requires (l)"}),
    ],
)
def test_a_checks_names(result, expected):
    assert names(result) == expected


def test_a_label_starts_with_its_path():
    assert names({"met": True}, ["fix", "loop"]) == {"fix/loop: until"}


def test_an_empty_argument_or_one_with_spaces_or_quotes_gets_json_quotes():
    assert command_line(["sh", "", "a b", "it's", "é"]) == 'sh "" "a b" "it\'s" é'


def test_a_job_that_only_looks_like_a_panel_or_an_approval_is_neither():
    event = typed({"kind": "job:end", "label": "approve", "outcome": {"data": {"results": [1, 2]}}})
    assert list(protections_in(event)) == []


def branches(children):
    several = st.lists(children, min_size=1, max_size=3)
    quorums = several.flatmap(lambda of: st.integers(1, len(of)).map(lambda k: {"quorum": k, "of": of}))
    return several.map(lambda c: {"all": c}) | several.map(lambda c: {"any": c}) | quorums


commands = st.sampled_from("abcd").map(lambda name: {"command": name})
trees = st.recursive(commands | st.just(OTHER), branches, max_leaves=8)


def holds(tree, failing):
    if "command" in tree or "other" in tree:
        return tree.get("command") != failing
    parts = tree.get("all") or tree.get("any") or tree["of"]
    return sum(holds(part, failing) for part in parts) >= tree.get(
        "quorum", len(parts) if "all" in tree else 1
    )


@given(trees)
def test_a_command_is_required_just_when_its_failure_alone_fails_the_check(tree):
    found = names({"requires": tree})
    assert {c for c in "abcd" if f"until requires ({c})" in found} == {
        c for c in "abcd" if not holds(tree, c)
    }


@given(trees, trees)
def test_adding_to_an_all_loses_no_name(tree, more):
    assert names({"requires": tree}) - {"until"} <= names({"requires": {"all": [more, tree]}})


@given(trees)
def test_offering_a_way_round_a_check_always_loses_a_name(tree):
    before = names({"requires": tree})
    assert before == {"until"} or not before <= names({"requires": {"any": [OTHER, tree]}})
