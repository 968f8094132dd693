import pytest

from climbtui.config.task import Task, check_fields


def test_a_run_sees_neither_our_fields_nor_private_ones():
    own = {"expect": "a", "match": "a", "expect_json": 1, "expect_calls": {}, "verify": "a", "start": "a"}
    task = Task({"task": "Go", **own, "verify_files": "a", "reference": "a", "size": 3}, "tuning")
    assert task.seen_by_run(["reference"]) == {"task": "Go", "size": 3}


@pytest.mark.parametrize("pattern", ["", ".*", "yes|no|", r"\d*", "(sure)?"])
def test_a_match_that_every_output_passes_is_refused(pattern):
    with pytest.raises(ValueError, match="every output holds a match"):
        check_fields({"task": "a", "match": pattern})


@pytest.mark.parametrize("pattern", ["^$", r"^\d*$", "^(?!.*sorry)", ".+", r"\b"])
def test_a_match_that_can_fail_is_accepted(pattern):
    check_fields({"task": "a", "match": pattern})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"task": " "}, "has no text"),
        ({"expect": ["a", "b"]}, "`expect` must be text"),
        ({"match": "f(x"}, "not a regular expression"),
        ({"match": "a{99999999999}"}, "not a regular expression"),
        ({"verify": "pytest | tail"}, "needs a shell"),
        ({"verify": ["pytest", ["a"]]}, "must be a command"),
        ({"verify_files": "hidden"}, "no `verify` command"),
        ({"expect_calls": {}}, "asks for nothing"),
        ({"expect_calls": {"never": {"ran": ""}}}, "an entry is empty"),
        ({"expect_calls": {"never": {"reads": "a"}}}, "`expect_calls.never.reads`. Did you mean `read`"),
    ],
)
def test_a_malformed_field_is_named(fields, message):
    with pytest.raises(ValueError, match=message):
        check_fields({"task": "a"} | fields)
