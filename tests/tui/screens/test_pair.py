import json

from climbtui.records.lines import read_record
from climbtui.tui.app import ClimbApp
from climbtui.tui.screens.record import RecordScreen
from tests.tui.person import measured, reviewing, using


async def test_why_a_run_failed_takes_two_keys(project):
    slip = "echo 9; echo oops >&2; echo hi > new.txt"
    flaky = f'if [ "$CLIMB_TASK, $CLIMB_ATTEMPT" = "4 + 4, 2" ]; then {slip}; else answer; fi'
    climb = measured(project.versions("answer", flaky, rule="means"))
    async with reviewing(climb) as person:
        await person.press("j", "enter")
        await person.sees(
            "▲ 4 + 4", "pair 2 of 3", "PASSED", "FAILED", "│ 9", "│ oops", "added   new.txt", "+hi"
        )
        await person.press("right")
        await person.sees("pair 3 of 3")
        await person.no_longer_sees("FAILED")
        await person.press("escape", "left", "enter")
        await person.sees("pair 1 of 3")


async def test_any_record_opens(tmp_path):
    path = tmp_path / "other.jsonl"
    events = [{"kind": "job:start", "label": "plan"}, {"kind": "mood:swing", "to": "sunny"}]
    path.write_text("".join(json.dumps(event) + "\n" for event in events) + "not json\n")
    async with using(ClimbApp(lambda app: RecordScreen(path, read_record(path)))) as person:
        await person.sees(
            "other.jsonl", "NO END RECORDED", "▸ plan", "mood:swing", "to sunny", "line 3 is not an event"
        )
