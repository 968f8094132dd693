"""Loops on the sums, with a scripted proposer: a shell script that runs the idea for each proposal."""

from pathlib import Path

from climbtui.engine.improve.begin import begin_loop
from climbtui.engine.improve.loop import resume_loop, run_loop
from climbtui.engine.improve.watch import LoopObserver
from climbtui.engine.request import ClimbRequest, Overrides
from climbtui.engine.watch import Controls
from climbtui.records.lines import read_record
from climbtui.store.climbs import Store
from climbtui.store.improve import find_loop
from tests.support import AGENT, WRONG

QUICK = {"rule": "means", "runs": 1}  # six runs a climb
PROPOSER = '. "$OUT/idea-$CLIMB_ROUND.$CLIMB_PROPOSAL"\n'
KEEP_BRIEF = 'cp "$CLIMB_BRIEF" "$OUT/brief.md"; cp "$CLIMB_BRIEF_JSON" "$OUT/brief.json"'


def writes(script, file="brief.sh", says="An idea"):
    return f"cat > {file} <<'END'\n{script}\nEND\nprintf '{says}\\n'\n"


GOOD, USELESS = writes("answer", says="Work it out\\nR1 guesses."), writes("echo nope", says="Say nope")


def prepare(project, outside, *rounds, baseline=WRONG, files=None, improve=None, **keys):
    """Each of `rounds` is a list of ideas."""
    for round, ideas in enumerate(rounds, 1):
        for number, idea in enumerate(ideas, 1):
            (outside / f"idea-{round}.{number}").write_text(idea)
    own = {"run": "sh propose.sh", "rounds": len(rounds), "proposals": len(rounds[0])} | (improve or {})
    own = {key: value for key, value in own.items() if value is not None}
    project.configure(**{"mode": "auto", "auto": {"files": ["brief.sh"]}, "improve": own, **QUICK, **keys})
    return project.commit(
        {"agent.sh": AGENT, "brief.sh": f"{baseline}\n", "propose.sh": PROPOSER, **(files or {})}
    )


def begun(project, **request):
    return begin_loop(ClimbRequest(project.root / "climb.yaml", **request))


def improved(project, **request):
    return run_loop(begun(project, **request), LoopObserver(), Controls())


def last_loop(project):
    return find_loop(Store(project.root), "last")


def resumed(project, rounds=None, **overrides):
    return resume_loop(last_loop(project), LoopObserver(), Controls(), Overrides(**overrides), rounds)


def fates(report):
    return {proposal.label: proposal.fate for proposal in report.proposals}


def lines_in(path):
    return path.read_text().splitlines() if path.exists() else []


def starts_of(project, proposal):
    """The `run:start` of each baseline run in a proposal's climb."""
    folder = Path(Store(project.root).find(proposal.climb.id).runs_folder)
    events = (event for path in folder.glob("*baseline*") for event in read_record(path).events)
    return [event for event in events if event["kind"] == "run:start"]
