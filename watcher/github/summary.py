"""A run, as its job's summary and annotations. Private watches appear in neither."""

from watcher.check.tally import OUTCOMES, tally
from watcher.check.values import Result
from watcher.config.model import Watch
from watcher.github import runner
from watcher.github.environment import pages_url
from watcher.github.markdown import block, code, fitted, link, table
from watcher.github.privacy import PrivateWatches
from watcher.pipeline import Run
from watcher.publish import urls
from watcher.text import plural

# A step's summary may have 1 MiB, and a character up to four bytes.
_PART_LIMIT = 50_000


def summarise(run: Run) -> None:
    report = run.report
    public = {watch.id: watch for watch in run.config.watches if not watch.is_private}
    results = [result for result in report.results.values() if result.watch_id in public]
    failed = [result for result in results if result.failure]
    problems = list(map(PrivateWatches(run.config).hidden_in, report.problems))
    for problem in problems[: runner.MOST_ANNOTATIONS]:
        runner.annotate("error", "watcher", problem)
    for result in failed[: runner.MOST_ANNOTATIONS]:
        runner.annotate("warning", f"{result.watch_id} failed", _cause(result))
    site = run.config.site_url or pages_url()

    def name(watch: Watch) -> str:
        return link(code(watch.id), f"{site.rstrip('/')}/{urls.watch_page(watch.id)}") if site else code(watch.id)

    def section(title: str, headings: list[str], rows: list[tuple[Result, list[str]]]) -> str:
        cells = [[name(public[result.watch_id]), *rest] for result, rest in rows]
        return f"### {title}\n\n{table(['Watch', *headings], cells, _PART_LIMIT)}" if rows else ""

    recorded = sorted((result for result in results if result.steps), key=lambda each: OUTCOMES.index(each.outcome))
    parts = [
        f"## {tally(results)}" if results else "",
        "### Problems\n\n" + block("\n\n".join(problems)) if problems else "",
        section("Changes", ["Outcome", "What"], [(each, [each.outcome, code(each.detail)]) for each in recorded]),
        section("Failed", ["Cause"], [(each, [code(_cause(each))]) for each in failed]),
        section("Warnings", ["Warning"], [(each, [code(text)]) for each in results for text in each.warnings]),
        _delivery(run),
    ]
    runner.add_summary(fitted(parts, 5 * _PART_LIMIT))
    runner.set_output("built", report.site is not None)


def _cause(result: Result) -> str:
    return f"{result.failure.cause}. {result.failure.advice}".strip() if result.failure else ""


def _delivery(run: Run) -> str:
    delivery = run.report.delivery
    if delivery and delivery.outbox:
        advice = "Mail was not sent, since no mail server is set. Add WATCHER_SMTP_URL to the secret WATCHER_ENV."
        runner.annotate("warning", "No mail server", advice)
        return advice
    return f"Sent {plural(delivery.sent, 'message')}." if delivery else ""
