import runpy

import climbtui

TASKS = {
    "tuning": [
        {"task": "Hello, world!", "expect": "hello-world"},
        {"task": "Tea & toast", "expect": "tea-toast"},
    ],
    "held_out": [{"task": "Why (not) now?", "expect": "why-not-now"}],
}


def load(file, task):
    flow = runpy.run_path(str(file))

    def job(folder, recorder):
        slug = flow["slug"](task["task"])
        recorder.check("no spaces", " " not in slug)
        return slug

    return job


def approve(request):
    print(request.diff, request.comparison, sep="\n")
    return input("Commit it? [y/N] ").strip() == "y"


if __name__ == "__main__":
    report = climbtui.climb(file="flow.py", change="change.diff", tasks=TASKS, load=load, approve=approve)
    print(f"{report.verdict}, {report.outcome}")
