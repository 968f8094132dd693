from hypothesis import given
from hypothesis import strategies as st

from climbtui.engine.improve.rivals import risk_share
from climbtui.store.improve import Course, Proposal, Round


@given(st.integers(1, 20), st.lists(st.tuples(st.integers(1, 40), st.integers(1, 12)), max_size=12))
def test_the_shares_never_add_up_to_more_than_one_however_the_limit_is_moved(proposals, rounds):
    course = Course(1, proposals)
    for number, (rivals, limit) in enumerate(rounds, 1):
        course.max_rounds = limit
        course.rounds.append(round := Round(number, "", proposals))
        share = risk_share(course, round, rivals)
        assert share > 0
        round.proposals = [Proposal(label="", title="", risk_share=share)] * rivals
    assert sum(proposal.risk_share for proposal in course.every_proposal()) <= 1
