"""Find out whether a change to an AI workflow made it better, and commit it if it did."""

from importlib import import_module

TYPE_CHECKING = False  # every run of a user's program imports this, and `typing` is slow to import
if TYPE_CHECKING:
    from climbtui.api import Request, climb, resume
    from climbtui.base.errors import BadInput
    from climbtui.records.recorder import Recorder
    from climbtui.report.model import Report
    from climbtui.report.text import format_report

__all__ = ["BadInput", "Recorder", "Report", "Request", "climb", "format_report", "resume"]

_HOMES = {
    "BadInput": "base.errors",
    "Recorder": "records.recorder",
    "Report": "report.model",
    "Request": "api",
    "climb": "api",
    "format_report": "report.text",
    "resume": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'climbtui' has no attribute {name!r}")
    return getattr(import_module(f"climbtui.{_HOMES[name]}"), name)
