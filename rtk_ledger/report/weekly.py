"""The weekly report as a file."""

from typing import Literal

import msgspec

from rtk_ledger.queries.weekly import Report
from rtk_ledger.report.templating import environment

Form = Literal["html", "md", "json"]


def render_report(report: Report, form: Form) -> str:
    if form == "json":
        return msgspec.json.format(msgspec.json.encode(report)).decode() + "\n"
    return environment().get_template(f"report/weekly.{form}").render(report=report)
