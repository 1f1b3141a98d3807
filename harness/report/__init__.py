"""What a smoke run leaves: report.json, junit.xml and one self-contained page."""

from harness.report.files import FILES, write
from harness.report.model import Check, Report, Run

__all__ = ["FILES", "Check", "Report", "Run", "write"]
