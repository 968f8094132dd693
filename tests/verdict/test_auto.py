import pytest
from hypothesis import given
from hypothesis import strategies as st

from climbtui.base.errors import BadInput
from climbtui.config.auto import AutoPolicy, SettingsPolicy
from climbtui.config.convert import convert
from climbtui.config.document import node_of
from climbtui.config.values import same_value
from climbtui.verdict.auto import Edit, judge_edits, judge_keys

MAY = {
    "writer.model": {"oneOf": ["small", "large"]},
    "*.temperature": {"min": 0, "max": 1},
    "wording.*": True,
    "free": True,
    "open": True,
    "flag": {"oneOf": [1]},
    "pair": {"oneOf": [{"a": 1, "b": 2}]},
    "panel.size": True,
}


def objections(before, after, may=MAY, never=("panel", "free.key")):
    policy = convert(node_of({"file": "s", "may": may, "never": list(never)}), SettingsPolicy)
    return [key.outside for key in judge_keys(before, after, policy, "s") if key.outside]


@pytest.mark.parametrize(
    ("before", "after", "broken"),
    [
        ({"writer": {"model": "small"}}, {"writer": {"model": "large"}}, None),
        (
            {"writer": {"model": "small"}},
            {"writer": {"model": "huge"}},
            '"huge", but `writer.model` allows only oneOf',
        ),
        ({"writer": {"model": "small"}}, {"writer": {}}, "is removed, but `writer.model` allows only"),
        ({"a": {"temperature": 0}}, {"a": {"temperature": 1.0}}, None),
        ({"a": {"temperature": 0}}, {"a": {"temperature": 1.1}}, "max 1"),
        ({"a": {"temperature": 0}}, {"a": {"temperature": True}}, "min 0"),
        ({"a": {"temperature": 0}}, {"a": {"temperature": "0.5"}}, "min 0"),
        ({"a": {"b": {"temperature": 0}}}, {"a": {"b": {"temperature": 1}}}, "no rule in `may`"),
        ({"wording": {"a": 1}}, {"wording": {"b": {"c": [2]}}}, None),
        ({"wording": {"temperature": 0}}, {"wording": {"temperature": 5}}, "max 1"),
        ({}, {"open": {"temperature": 5}}, "max 1"),
        ({"flag": 0}, {"flag": True}, "oneOf [1]"),
        ({"other": 1}, {"other": True}, "no rule in `may`"),
        ({"other": [1, 2]}, {"other": [2, 1]}, "`other` is set to [2, 1]"),
        ({"other": 1, "b": 2}, {"b": 2, "other": 1.0}, None),
        ({}, {"other": {}}, "no rule in `may`"),
        ({"pair": {"a": 1, "b": 1}}, {"pair": {"a": 1, "b": 2}}, None),
        ({"pair": {"a": 0, "b": 1}}, {"pair": {"a": 0, "b": 2}}, "`pair` allows only"),
        ({"panel": {"size": 3}}, {"panel": {"size": 1}}, "`never` lists `panel`"),
        ({"free": {"key": 1}}, {"free": None}, "`never` lists `free.key`"),
        ({"free": {"key": 1, "a": 1}}, {"free": {"key": 1, "a": 2}}, None),
        ({"writer.model": "small"}, {"writer.model": "large"}, "no rule in `may`"),
    ],
)
def test_a_changed_key(before, after, broken):
    found = objections(before, after)
    assert len(found) == (broken is not None)
    assert all(broken in reason for reason in found)


@pytest.mark.parametrize(
    ("pattern", "inside"),
    [
        ("briefs/*.md", ["flows/briefs/a.md"]),
        ("briefs/**", ["flows/briefs/a.md", "flows/briefs/deep/b.md"]),
        ("**", ["flows/briefs/a.md", "flows/briefs/deep/b.md"]),
        ("*", []),
        ("../*.md", ["top.md"]),
    ],
)
def test_globs_count_from_the_workflows_folder(pattern, inside):
    edits = [
        Edit(path, "modified")
        for path in ("flows/briefs/a.md", "flows/briefs/deep/b.md", "flows/w.yaml", "top.md")
    ]
    judged = judge_edits(edits, AutoPolicy(files=[pattern]), "flows/w.yaml")
    assert [file.path for file in judged if not file.objections] == inside


@pytest.mark.parametrize(
    ("auto", "named"),
    [
        ({"file": []}, "unknown key `auto.file`. Did you mean `files`?"),
        (
            {"settings": {"file": "s", "may": {"a.b": {"oneOf": []}}}},
            "`auto.settings.may.a.b.oneOf`: it is empty",
        ),
        (
            {"settings": {"file": "s", "may": {"a.b": {"min": 2, "max": 1}}}},
            "`auto.settings.may.a.b`: `min` (2)",
        ),
        ({"settings": {"file": "s", "may": {"a..b": True}}}, "`a..b` has an empty segment"),
        ({"settings": {"file": "s", "may": {"a": {}}}}, "`auto.settings.may.a`: the rule is empty"),
        ({"settings": {"file": "s", "never": ["a."]}}, "`a.` has an empty segment"),
        ({"settings": {"file": "s", "never": ["key*"]}}, "one whole key"),
        ({"settings": {"may": {}}}, "`auto.settings.file` is missing"),
    ],
)
def test_a_malformed_policy_names_the_key(auto, named):
    with pytest.raises(BadInput) as raised:
        convert(node_of(auto), AutoPolicy, "auto")
    assert named in str(raised.value)


values = st.recursive(
    st.sampled_from([0, 1, True, None, "x", [1]]),
    lambda inner: st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=6,
)
documents = st.dictionaries(st.sampled_from("ab"), values)
key_paths = st.lists(st.sampled_from("ab"), min_size=1, max_size=3)


def at(data, path):
    for name in path:
        data = data.get(name, "absent") if isinstance(data, dict) else "absent"
    return data


@given(documents, documents)
def test_with_no_rule_every_difference_goes_to_a_person_and_with_star_none_does(before, after):
    assert bool(objections(before, after, {}, [])) != same_value(before, after)
    assert objections(before, after, {"*": True}, []) == []


@given(documents, documents, key_paths)
def test_what_never_lists_cannot_change_unseen(before, after, path):
    found = objections(before, after, {"*": True}, [".".join(path)])
    assert found or same_value(at(before, path), at(after, path))


@given(documents, documents, key_paths)
def test_no_wider_rule_gets_round_a_limit(before, after, path):
    found = objections(before, after, {"*": True, ".".join(path): {"oneOf": [1]}}, [])
    assert found or same_value(at(after, path), 1) or same_value(at(before, path), at(after, path))
