"""Run the loop and watch it."""

from components.common import session
from components.discover import order_board, run_controls, run_view
from core.jobs import running_job

project = session.open_project_page("Discover", "Propose a causal graph, test it against the data, and repeat.")
job = running_job(project.id)
saved = job.saved if job else 0
runs = project.runs.all()

with run_controls.bar(project, job, has_runs=bool(runs)):
    order_board.toggle(runs, job)
if order_board.is_open(runs) and not job:
    order_board.show(project, runs)
elif runs:
    run_view.show(project, runs, job, saved)
