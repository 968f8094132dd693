import re
from pathlib import Path

from climbtui.workflow.load import load_workflow


def test_each_workflow_in_the_manual_loads(checkout):
    manual = (Path(__file__).parents[2] / "docs/workflow-files.md").read_text("utf-8")
    examples = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        checkout.write({"w.yaml": example})
        assert load_workflow(checkout.root / "w.yaml", checkout.root).declaration["events"]
