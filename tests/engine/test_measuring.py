"""How runs are made, scored and judged."""

import hashlib
import json

import pytest

from tests.support import AGENT, RIGHT, WRONG, events_of

ONCE = {"rule": "means", "runs": 1}
ON_TUNING = 'case "$CLIMB_TASK" in 10*) {held};; *) {tuning};; esac'


@pytest.mark.parametrize("rule", ["evidence", "means"])
def test_an_overfitted_change_is_discarded(project, rule):
    project.versions(ON_TUNING.format(tuning=WRONG, held=RIGHT), ON_TUNING.format(tuning=RIGHT, held=WRONG))
    before = project.state()
    report = project.climb(rule=rule, approve=lambda request: True)
    assert (report.verdict, report.outcome, report.exit_status) == ("discard", "not_applied", 1)
    assert report.tasks[2].traits == ["worse"]
    assert project.state() == before


@pytest.mark.parametrize("rule", ["evidence", "means"])
def test_a_cheaper_but_worse_change_is_discarded(project, rule):
    report = project.versions("cost 0.1; answer", "cost 0.001; echo wrong").climb(rule=rule)
    assert report.verdict == "discard"
    assert report.sets[0].candidate.mean_usd == pytest.approx(0.001)


def test_a_level_and_cheaper_change_is_kept_unless_a_cost_is_unknown(project):
    project.versions("cost 0.1; answer", "cost 0.01; answer", **ONCE)
    assert project.climb().verdict == "keep"
    project.write({"brief.sh": """event '{"kind":"engine:usage"}'; cost 0.01; answer"""})
    assert project.climb().verdict == "discard"


def test_nothing_is_spent_on_held_out_tasks_until_tuning_is_won(project):
    report = project.versions(RIGHT, WRONG).climb()
    assert {cell.task for cell in report.cells} == {0, 1}


def test_runs_go_on_at_once_and_never_more_than_jobs(project, outside):
    meet = (
        "touch $OUT/$$; for i in $(seq 500); do [ $(ls $OUT | wc -l) -ge 3 ] && break; "
        "sleep 0.02; done; ls $OUT | wc -l"
    )
    report = project.versions(meet, meet + " #", jobs=3, **ONCE).climb()
    runs = [{event["kind"]: event for event in events_of(report, cell)} for cell in report.cells]
    assert min(int(run["run:output"]["output"]) for run in runs) >= 3
    spans = [(run["run:start"]["ts"], run["run:end"]["ts"]) for run in runs]
    assert max(sum(start <= at < end for start, end in spans) for at, _ in spans) == 3


def test_jobs_changes_neither_the_verdict_nor_the_judged_runs(project):
    noisy = (
        'n=$(echo {} $CLIMB_TASK $CLIMB_ATTEMPT | cksum | cut -d" " -f1); '
        "sleep 0.0$((n % 3)); [ $((n % 100)) -lt {} ] && answer"
    )
    project.versions(noisy.format("a", 25), noisy.format("b", 85))
    one, many = project.climb(jobs=1), project.climb(jobs=12)
    assert (one.verdict, one.reason, one.runs) == (many.verdict, many.reason, many.runs)
    assert {c[:3] for c in map(tuple, one["cells"]) if c[5]} == {
        c[:3] for c in map(tuple, many["cells"]) if c[5]
    }
    assert one.runs_started == one.runs


def test_a_seed_fixes_the_order_of_runs(project):
    tasks = {"tuning": [f"{n} + 1" for n in range(6)], "held_out": ["9 + 9"]}
    project.versions(tasks=tasks, jobs=1, budget={"runs": 12})
    first, again, other = ([cell.task for cell in project.climb(seed=seed).cells] for seed in (5, 5, 6))
    assert first == again != other


def test_a_run_gets_its_task_but_neither_the_answer_nor_its_version(project, outside):
    tell = (
        'cp "$CLIMB_TASK_FILE" $OUT/task; echo "$CLIMB_ATTEMPT:$CLIMB_TASK" >> $OUT/seen; '
        "(env; pwd; git log) >> $OUT/env"
    )
    text = 'it\'s $(touch x) `a` "b"\nline two'
    tasks = {"tuning": [{"task": text, "expect": "sesame", "match": "ses", "size": 3}], "held_out": "none"}
    project.versions(tell, tell + " #", tasks=tasks, jobs=1, rule="means", runs=2).climb()
    assert json.loads((outside / "task").read_text()) == {"task": text, "size": 3}
    assert (outside / "seen").read_text() == f"1:{text}\n" * 2 + f"2:{text}\n" * 2
    seen = (outside / "env").read_text()
    assert not [word for word in ("sesame", "baseline", "candidate", str(project.root)) if word in seen]


def test_each_run_writes_its_own_record_and_the_climb_stores_what_it_measured(project):
    report = project.versions(**ONCE).climb()
    assert len({cell.record for cell in report.cells}) == 6
    first, *_, last = events_of(report, report.cells[0])
    assert first["source"] == {"path": "agent.sh", "sha256": hashlib.sha256(AGENT.encode()).hexdigest()}
    assert (first["kind"], last["kind"]) == ("run:start", "run:end")
    assert report.base == project.head
    assert project.git("diff", "--name-only", report.base, report.candidate_tree) == "brief.sh"
    assert project.git("status", "--porcelain") == " M brief.sh"  # .climb ignores itself


def test_the_evaluation_hash_covers_tasks_scorer_set_up_and_protected_files(project):
    project.versions(
        files={"score.sh": "echo 1", "tests/a": "a"},
        score="sh score.sh",
        protect=["tests/**"],
        budget={"runs": 1},
    )
    hashes = [project.climb().evaluation_hash]
    assert project.climb(jobs=1).evaluation_hash == hashes[0]
    hashes.append(project.climb(tasks={"tuning": ["1"], "held_out": ["2"]}).evaluation_hash)
    hashes.append(project.climb(setup="true").evaluation_hash)
    project.write({"score.sh": "echo 0"})
    hashes.append(project.climb().evaluation_hash)
    project.write({"tests/a": "b"})
    project.git("commit", "-qm", "Another test", "tests")
    hashes.append(project.climb().evaluation_hash)
    assert len(set(hashes)) == 5


def test_a_crash_or_a_time_out_is_a_failed_run_and_the_report_says_so(project):
    candidate = (
        'answer; case "$CLIMB_TASK" in 2*) echo boom >&2; exit 3;; 4*) sleep 600;; *) kill -9 $$;; esac'
    )
    report = project.versions(RIGHT, candidate, timeout=2, **ONCE).climb()
    assert [(row.candidate.runs, row.candidate.mean_score) for row in report.tasks] == [(1, 0)] * 3
    assert "2 of the candidate's 3 runs crashed (first: exit 3: boom)." in report.notes
    assert "1 of the candidate's 3 runs timed out (first: timed out after 2 s)." in report.notes


def test_an_unmet_goal_scores_0_though_the_run_passes(project):
    unmet = """event '{"kind":"goal:check","label":"g","requirements":[{"verdict":"unmet"}]}'; answer"""
    stats = project.versions(unmet, unmet + " #", **ONCE).climb().sets[0].baseline
    assert (stats.pass_rate, stats.mean_score) == (1, 0)


def test_a_programs_own_score_counts_only_if_it_passes(project):
    own = """event '{"kind":"run:score","score":0.75}'; answer"""
    row = project.versions(own, own + "; exit 1", **ONCE).climb().sets[0]
    assert (row.baseline.mean_score, row.candidate.mean_score) == (0.75, 0)


def test_the_scorer_is_as_it_was_on_disk_and_its_helpers_are_the_baselines(project, outside):
    files = {"score.sh": "echo 0", "helper.sh": "top=0.8"}
    project.versions(files=files, score="sh score.sh", **ONCE)
    scorer = (
        ". ./helper.sh; cat > $OUT/$$; if grep -q '\"passed\": true' $OUT/$$; "
        "then echo $top; else echo 0.1; fi"
    )
    project.write({"score.sh": scorer, "helper.sh": "top=1"})
    report = project.climb()
    assert (report.sets[0].baseline.mean_score, report.sets[0].candidate.mean_score) == (0.1, 0.8)
    assert [file.path for file in report.files] == ["brief.sh", "helper.sh"]
    given = [json.loads(file.read_text()) for file in outside.iterdir()]
    assert {("2 + 3", "5\n", True), ("2 + 3", "wrong\n", False)} <= {
        (each["task"]["task"], each["output"], each["facts"]["passed"]) for each in given
    }
    assert set(given[0]["facts"]) == {
        "passed",
        "goal_met",
        "rounds",
        "usd",
        "unknown_cost_calls",
        "duration_ms",
    }


def test_a_cap_gives_inconclusive_and_resume_doubles_it(project):
    first = project.versions(runs=2).climb()
    assert (first.verdict, first.runs, first.exit_status) == ("inconclusive", 8, 1)
    second = project.resume()
    assert (second.verdict, second.runs, second.runs_started) == ("keep", 18, 18)
