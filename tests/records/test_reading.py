import pytest
from hypothesis import given
from hypothesis import strategies as st

from climbtui.records import events
from climbtui.records.lines import encode_line, parse_record
from climbtui.records.summary import RunSummary

json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**40), 2**40) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["met", "usd", "data", "all", "command"]), inner)
    ),
    max_leaves=6,
)
FIELDS = [
    "path",
    "label",
    "result",
    "outcome",
    "cost",
    "terms",
    "iteration",
    "score",
    "asked",
    "node",
    "events",
]
KINDS = [kind.__struct_config__.tag for kind in events.Known.__subclasses__()]
any_events = st.builds(
    lambda kind, fields: {"kind": kind, **fields},
    st.sampled_from(KINDS),
    st.dictionaries(st.sampled_from(FIELDS), json_values, max_size=3),
)
unknown_events = st.lists(
    st.builds(lambda value: {"kind": "new:kind", "value": value}, json_values), max_size=5
)


@given(unknown_events, st.data())
def test_a_record_cut_anywhere_gives_its_whole_lines_and_no_complaint(written, data):
    whole = b"".join(map(encode_line, written))
    cut = whole[: data.draw(st.integers(0, len(whole)))]
    record = parse_record(cut)
    assert record.broken == []
    assert record.events == written[: len(record.events)]
    assert len(record.events) >= cut.count(b"\n")


@given(st.lists(any_events.map(encode_line) | st.binary(max_size=20).map(lambda b: b + b"\n"), max_size=6))
def test_every_line_is_either_read_or_reported_and_none_crashes_the_reader(lines):
    data = b"".join(lines)
    record = parse_record(data)
    assert len(record.events) + len(record.broken) == sum(bool(line.strip()) for line in data.split(b"\n"))
    assert RunSummary(record.events).rounds >= 1


def test_a_broken_line_before_the_last_is_reported_by_number():
    record = parse_record(
        b'{"kind":"log"}\r\n{"kind":"engine:usage","cost":{"usd":-1}}\n{"kind":"log"}\n{"ki'
    )
    assert (len(record.events), [problem[:6] for problem in record.broken]) == (2, ["line 2"])


def test_an_event_past_the_limit_is_refused():
    assert "limit of 8 MB" in parse_record(encode_line({"kind": "log", "message": "x" * 8_000_000})).broken[0]


def iteration(number, path="loop"):
    return {"kind": "loop:iteration", "path": [path], "iteration": number}


@pytest.mark.parametrize(
    ("record", "rounds"),
    [
        ([], 1),
        ([{"kind": "dag:kickback", "accepted": True}, {"kind": "dag:kickback", "accepted": False}], 2),
        ([iteration(1), iteration(2), iteration(2), iteration(3)], 3),
        ([iteration(1), iteration(1, "other"), iteration(2, "other")], 2),
        (
            [
                iteration(1),
                iteration(2),
                {"kind": "loop:start", "path": ["loop"]},
                iteration(1),
                iteration(2),
            ],
            3,
        ),
    ],
)
def test_rounds(record, rounds):
    assert RunSummary(record).rounds == rounds


def test_cost_sums_the_calls_with_a_figure_and_counts_the_rest():
    costs = [{"kind": "reported", "usd": 0}, {"kind": "estimated", "usd": 0.5}, {"kind": "unknown"}, None]
    record = [{"kind": "engine:usage", "cost": cost, "failed": True} for cost in costs]
    facts = RunSummary([*record, {"kind": "job:end", "cost": {"usd": 0.5}}]).facts()
    assert (facts.usd, facts.unknown_cost_calls) == (0.5, 2)


def test_the_goal_is_met_by_the_last_check_of_each_path_and_label():
    def goal(label, verdict):
        return {"kind": "goal:check", "label": label, "requirements": [{"verdict": verdict}]}

    assert RunSummary([goal("a", "unmet"), goal("a", "met")]).facts().goal_met
    assert not RunSummary([goal("a", "unmet"), goal("b", "met")]).facts().goal_met


def test_lines_before_the_start_several_starts_and_no_end():
    cost, start = {"kind": "engine:usage", "cost": {"usd": 1}}, {"kind": "run:start"}
    record = [cost, start, {"kind": "run:end", "outcome": {"status": "paused"}}, start, cost]
    assert (RunSummary(record).state, RunSummary(record).usd) == ("running", 2)
    assert RunSummary([*record, {"kind": "run:end", "outcome": {"status": "pass"}}]).facts().passed
