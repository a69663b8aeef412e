"""Sends the weekly report through Apprise."""

from typing import TYPE_CHECKING

from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.queries.weekly import Report
from rtk_ledger.report.weekly import render_report

if TYPE_CHECKING:
    from apprise import NotifyBase

# Chat services that take HTML know a few of its tags, and all have a far lower limit than mail.
_MAIL_BODY_CHARS = 32_768


def send_report(report: Report, addresses: str) -> int:
    """Return how many addresses took it. Errors name an address by its place, since it may hold a secret."""
    try:
        from apprise import Apprise
        from apprise.utils.parse import parse_urls
    except ImportError as error:
        raise LedgerError("Sending needs Apprise: install rtk-ledger's `notify` extra.") from error

    services = []
    for place, address in enumerate(parse_urls(addresses), 1):  # type: ignore[no-untyped-call]
        if not (service := Apprise.instantiate(address)):
            raise BadInput(f"Address {place} of RTK_LEDGER_NOTIFY is not one that Apprise knows.")
        services.append(service)
    if not services:
        raise BadInput("Nowhere to send it. Set RTK_LEDGER_NOTIFY to one or more Apprise addresses.")
    failures = [
        f"address {place} ({service.service_name}): {fault}"
        for place, service in enumerate(services, 1)
        if (fault := _send(report, service))
    ]
    if failures:
        sent = len(services) - len(failures)
        raise LedgerError(f"Sent to {sent} of {len(services)}. Could not send to {'; '.join(failures)}")
    return len(services)


def _send(report: Report, service: "NotifyBase") -> str:
    """Return the cause of a failure, or nothing."""
    from apprise import Apprise, NotifyFormat, OverflowMode

    is_mail = service.resolve_format() == NotifyFormat.HTML and service.body_maxlen >= _MAIL_BODY_CHARS
    if not is_mail and service.overflow_mode == OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.SPLIT
    result = Apprise(service).notify(
        render_report(report, "html" if is_mail else "md"),
        f"rtk savings, {report.week}",
        body_format=NotifyFormat.HTML if is_mail else NotifyFormat.MARKDOWN,
    )
    return (
        "" if result else " ".join(entry.message for entry in result.logs()) or "it did not take the report."
    )
