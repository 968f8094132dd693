"""Runs one command many times, as each peer's user would: python peers.py PEER RUNS JOBS COMMAND."""

import subprocess
import sys


def bare(runs, jobs, argv):
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(jobs) as pool:
        return sum(pool.map(lambda _: subprocess.run(argv, capture_output=True).returncode == 0, range(runs)))


def pydantic_evals(runs, jobs, argv):
    import asyncio

    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import EqualsExpected

    async def task(_):
        process = await asyncio.create_subprocess_exec(*argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        await process.communicate()
        return process.returncode

    cases = [Case(name=str(n), inputs=n, expected_output=0) for n in range(runs)]
    dataset = Dataset(name="speed", cases=cases, evaluators=[EqualsExpected()])
    report = dataset.evaluate_sync(task, max_concurrency=jobs, progress=False)
    return sum(case.output == 0 for case in report.cases)


def inspect(runs, jobs, argv):
    import tempfile

    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import includes
    from inspect_ai.solver import solver
    from inspect_ai.util import subprocess as execute

    @solver
    def command():
        async def solve(state, generate):
            state.output.completion = str((await execute(argv)).returncode)
            return state

        return solve

    task = inspect_ai.Task(
        [Sample(str(n), target="0") for n in range(runs)], solver=command(), scorer=includes()
    )
    with tempfile.TemporaryDirectory() as logs:
        [log] = inspect_ai.eval(
            task, model=None, max_samples=jobs, max_subprocesses=jobs, display="none", log_dir=logs
        )
    return log.results.completed_samples


if __name__ == "__main__":
    name, runs, jobs, command = sys.argv[1:]
    peer = {"bare": bare, "pydantic-evals": pydantic_evals, "Inspect": inspect}[name]
    sys.exit(peer(int(runs), int(jobs), command.split()) != int(runs))
