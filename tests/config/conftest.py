import pytest

from climbtui.config.load import load_config


@pytest.fixture
def load(tmp_path):
    """Reads a climb.yaml that has these lines and a workflow, beside these files."""

    def load(text, files=None):
        for name, content in {"climb.yaml": f"workflow: w.yaml\n{text}", **(files or {})}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(tmp_path / "climb.yaml", tmp_path, {})

    return load


@pytest.fixture
def read(load):
    """The fields of each task in one task file."""

    def read(name, content, more=""):
        config = load(f"tasks: {{tuning: {name}, held_out: none{more}}}", {name: content})
        return [task.fields for task in config.tasks]

    return read
