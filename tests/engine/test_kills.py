from tests.engine.kills import kill_and_resume, unbroken


def test_a_climb_killed_at_any_moment_resumes_to_the_same_commit(tmp_path):
    expected = unbroken(tmp_path / "unbroken")
    moments = [kill_and_resume(tmp_path / str(seed), seed, expected) for seed in range(6)]
    assert set(moments) != {"after the verdict"}
