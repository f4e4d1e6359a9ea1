"""Mechanisms by the names that formats use."""

from collections.abc import Mapping

from engine.rulesets.pf2.mechanisms.base import Mechanism
from engine.rulesets.pf2.mechanisms.challenge import Challenge

MECHANISMS: Mapping[str, Mechanism] = {
    "challenge": Challenge(),
}
