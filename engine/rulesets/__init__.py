"""Every package here is a ruleset, and exports it as `RULESET`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from engine.protocol import AnyRuleset
from engine.typed import one_of

RULESET_IDS = tuple(package.name for package in iter_modules(__path__))


@cache
def _load(ruleset_id: str) -> AnyRuleset:
    ruleset: AnyRuleset = import_module(f"{__name__}.{ruleset_id}").RULESET
    return ruleset


def ruleset_named(typed: str) -> AnyRuleset:
    return _load(typed if typed in RULESET_IDS else one_of(typed, RULESET_IDS))


def all_rulesets() -> list[AnyRuleset]:
    return [_load(ruleset_id) for ruleset_id in RULESET_IDS]
