import pytest

from tests.engine.improve.loops import GOOD, fates, improved, lines_in, prepare, resumed, starts_of, writes


def counted(version, then):
    return f'echo {version} >> "$OUT/runs"; cost 0.01; {then}'


RIVALS = [writes(counted("candidate", f"echo no{number}")) for number in range(3)]
PAID = """echo '{"kind":"engine:usage","cost":{"usd":0.1}}' >> "$CLIMB_EVENTS"\n"""


def test_rivals_share_each_baseline_run_but_none_that_the_proposer_read(project, outside):
    prepare(project, outside, [PAID + idea for idea in RIVALS], baseline=counted("baseline", "echo wrong"))
    report = improved(project)
    runs = lines_in(outside / "runs")
    assert (report.rounds[0].surveyed, runs.count("baseline"), runs.count("candidate")) == (2, 2 + 3, 9)
    assert (report.spent.runs, report.spent.shared_runs) == (14, 6)
    assert (report.spent.usd, report.spent.proposer_usd) == pytest.approx((0.14 + 0.3, 0.3))
    starts = [start for proposal in report.proposals for start in starts_of(project, proposal)]
    assert (len(starts), sum("shared" not in start for start in starts)) == (9, 3)
    assert all(proposal.climb.sets[0].baseline.mean_usd == 0.01 for proposal in report.proposals)
    assert resumed(project).spent.usd == pytest.approx(report.spent.usd)  # read back from the records


def test_a_task_with_its_own_start_is_shared_only_where_it_starts_alike(project, outside):
    tasks = {"tuning": [{"task": "2 + 3", "expect": "5", "start": "seed"}], "held_out": "none"}
    ideas = [writes("1", "a.txt"), writes("2", "a.txt"), writes("1", "b.txt")]
    files = {"seed/brief.sh": "ls *.txt; echo wrong", "a.txt": "", "b.txt": ""}
    prepare(project, outside, ideas, files=files, tasks=tasks, auto={"files": ["*.txt"]})
    report = improved(project)
    assert report.spent.shared_runs == 1
    assert "shared" not in starts_of(project, report.proposals[2])[0]


def test_jobs_limits_all_rivals_together(project, outside):
    alone = 'mkdir "$OUT/busy" || touch "$OUT/crowded"; sleep 0.02; rmdir "$OUT/busy"; echo no'
    prepare(project, outside, [writes(f"{alone}{n}") for n in range(3)], baseline=alone, jobs=1)
    assert improved(project).spent.runs == 14
    assert not (outside / "crowded").exists()


def test_one_budget_of_runs_covers_every_rival_and_a_larger_one_repeats_no_candidate_run(project, outside):
    prepare(project, outside, RIVALS, baseline=counted("baseline", "echo wrong"), budget={"runs": 7})
    report = improved(project)
    assert (report.ending, report.exit_status, len(lines_in(outside / "runs"))) == ("budget", 4, 7)
    assert resumed(project).spent.runs == 7
    report = resumed(project, max_runs=100)
    assert set(fates(report).values()) == {"discarded"}
    runs = lines_in(outside / "runs")
    assert (runs.count("candidate"), len(runs)) == (9, report.spent.runs)


def test_the_proposers_calls_come_out_of_the_same_dollars(project, outside):
    prepare(project, outside, [PAID + GOOD, PAID, PAID], budget={"usd": 0.2})
    report = improved(project)
    assert (report.ending, report.spent.proposer_calls, report.spent.runs) == ("budget", 2, 2)
    assert fates(resumed(project, max_usd=1)) == {"1.1": "committed", "1.2": "empty", "1.3": "empty"}
