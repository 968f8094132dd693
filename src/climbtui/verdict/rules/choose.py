"""The rule that the settings name."""

from __future__ import annotations

from climbtui.verdict.rules.contract import Rule, RuleSettings
from climbtui.verdict.rules.evidence import EvidenceRule
from climbtui.verdict.rules.means import MeansRule


def make_rule(settings: RuleSettings) -> Rule:
    return MeansRule(settings) if settings.name == "means" else EvidenceRule(settings)
