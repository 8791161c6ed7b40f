"""The rule that would silence a repeated alert. It is tried before it is offered."""

from collections.abc import Sequence
from functools import cache

from watcher.compare.reduced import reduced
from watcher.compare.words import plain_text
from watcher.config.model import Watch
from watcher.preview.rules import Rule, every_line, rules_for, with_rules
from watcher.preview.steps import Step

# One alert shows too little of what varies.
_REPEATED = 2


def against_alerts(watch: Watch, steps: Sequence[Step]) -> list[Rule]:
    """The fewest rules that silence more than one of these steps. Two clocks on a page need one each."""

    @cache
    def silenced(*rules: Rule) -> int:
        edited = with_rules(watch, rules)
        return sum(bool((again := step.under(edited)) and again.is_noise()) for step in steps)

    found = rules_for(steps, times=_REPEATED, differing=_lines_that_count)
    if not found or silenced(*found) < _REPEATED:
        return []
    rules = next(found[:count] for count in range(1, len(found) + 1) if silenced(*found[:count]) >= _REPEATED)
    for rule in rules[:-1]:
        fewer = [each for each in rules if each != rule]
        rules = fewer if silenced(*fewer) >= silenced(*rules) else rules
    return rules


def against_volatility(watch: Watch, fetches: Step) -> list[Rule]:
    """Rules under which two fetches differ in fewer lines."""
    rules = rules_for([fetches], times=1, differing=every_line)
    again = fetches.under(with_rules(watch, rules)) if rules else None
    return rules if again and sum(map(len, every_line(again))) < sum(map(len, every_line(fetches))) else []


def hidden_by(rules: list[Rule], watch: Watch, steps: Sequence[Step]) -> tuple[str, ...]:
    """The lines that they cut or leave out, of the newest text in which there are any."""
    edited = with_rules(watch, rules)
    for version in (each for step in reversed(steps) for each in reversed(step)):
        again = version.under(edited) or version
        # In JSON, a member that has become the last one loses its comma.
        kept = {line.rstrip(",") for line in again.text.split("\n")}
        if lines := [line for line in version.text.split("\n") if line.rstrip(",") not in kept]:
            return tuple(map(plain_text, lines))
    return ()


def _lines_that_count(step: Step) -> Sequence[list[str]]:
    """Without the clocks and counters that are known as such."""
    gone, added = every_line(step)
    both = set(map(reduced, gone)) & set(map(reduced, added))
    return [[line for line in lines if line and reduced(line) not in both] for lines in (gone, added)]
