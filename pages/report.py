"""Hand the work on: a report, a DoWhy script and tables."""

from components.common import session
from components.report import sharing

project = session.open_project_page(
    "Report", "Hand on the graph and its answers: to read, to check in DoWhy, or as tables."
)
sharing.show(project)
