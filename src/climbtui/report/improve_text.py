"""An `improve`'s report as plain text, and the sentences that the app shares with it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from climbtui.base.text import counted, one_line, visible
from climbtui.report.figures import dollars, duration, score_change
from climbtui.report.improve import LoopReport, ProposalRow, RoundRow


def format_loop(report: LoopReport, patch_of: Callable[[str], str]) -> str:
    """A proposal that waits to be seen is printed in full: `patch_of` gives its diff."""
    lines = [f"Improve {report.id}: {report.workflow}"]
    for round in report.rounds:
        lines += ["", f"Round {round.number}: {survey_line(round)}"]
        for proposal in round.proposals:
            lines.append(f"  {proposal_line(proposal)}")
            lines += [f"       {proposal.reason}"] if proposal.reason else []
            lines += [f"       - {why}" for why in proposal.needs_person if proposal.fate == "pending"]
    for proposal in report.proposals:
        if proposal.fate == "unseen":
            lines += ["", f"Proposal {proposal.label} is not run until you allow it:"]
            lines += [f"  - {reason}" for reason in proposal.needs_person]
            lines += [f"  > {line}" for line in proposal.reasoning.splitlines()]
            lines += [f"    {line}" for line in patch_of(proposal.label).rstrip("\n").split("\n")]
    lines += ["", f"{(report.ending or 'running').upper()}: {report.reason}", result_line(report)]
    lines += [f"Note: {note}" for note in report.notes]
    lines += ["", spent_line(report), f"Records: {report.records}", *_next_steps(report)]
    return "\n".join(visible(line).replace("\n", "\\n").rstrip() for line in lines)


def survey_line(round: RoundRow) -> str:
    read = f"; {round.failed} of {counted(round.surveyed, 'run')} fell short" if round.surveyed else ""
    return f"from {round.base[:10]}{read}"


def proposal_line(proposal: ProposalRow) -> str:
    climb = proposal.climb
    details = [f"climb {climb.id}"] if climb else []
    details += [f"tuning {score_change(climb.sets[0])}"] if climb and climb.runs else []
    details += [f"commit {climb.commit[:10]}"] if climb and climb.commit else []
    told = f" ({', '.join(details)})" if details else ""
    return f"{proposal.label:<4} {proposal.fate:<12} {one_line(proposal.title, 70)}{told}"


def result_line(report: LoopReport) -> str:
    gains = [p.climb.sets[0] for p in report.proposals if p.climb and p.fate == "committed"]
    made = counted(len(report.proposals), "proposal")
    if not gains:
        return f"Nothing was committed, of {made}."
    rise = f"{gains[0].baseline.mean_score:.2f} to {gains[-1].candidate.mean_score:.2f}"
    return f"Committed {len(gains)} of {made}: tuning score {rise}."


def spent_line(report: LoopReport) -> str:
    spent = report.spent
    work = f"{counted(spent.runs, 'run')} and {counted(spent.proposer_calls, 'call')} of the proposer"
    line = f"Spent {f'{dollars(spent.usd)} on ' if spent.priced_calls else ''}{work}"
    line += f" in {duration(report.seconds)}"
    if not spent.priced_calls:
        line += "; cost unknown"
    elif spent.unknown_cost_calls:
        line += f", and {counted(spent.unknown_cost_calls, 'call')} with no cost figure"
    saved = f" Sharing the baseline saved {counted(spent.shared_runs, 'run')}." if spent.shared_runs else ""
    return f"{line}.{saved}"


def _next_steps(report: LoopReport) -> Iterator[str]:
    resume = f"climbtui resume {report.id}"
    for proposal in report.proposals:
        if proposal.fate == "unseen":
            label = proposal.label
            yield f"Waiting for a person: `{resume} --allow {label}` or `--skip {label}`."
        elif proposal.climb and proposal.waits:
            climb = proposal.climb.id
            answers = f"`climbtui approve {climb}` or `climbtui reject {climb}`"
            yield f"Waiting for a person on {proposal.label}: `climbtui show {climb}`, then {answers}."
    if report.ending in ("rounds", "patience"):
        yield f"`{resume} --rounds {max(report.max_rounds, len(report.rounds) + 1)}` goes on."
    elif report.ending not in ("solved", None):
        yield f"`{resume}` goes on."
