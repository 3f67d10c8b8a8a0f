"""The HTML report, and the cards that it shares with notebooks."""

from glossator.render.report.page import html_report

__all__ = ["html_report"]
