"""Run the loop and watch it."""

from components.common import session
from components.discover import run_controls, run_view
from core.jobs import running_job

project = session.open_project_page("Discover", "Propose a causal graph, test it against the data, and repeat.")
job = running_job(project.id)
saved = job.saved if job else 0
runs = project.runs.all()

run_controls.bar(project, job, has_runs=bool(runs))
run_view.show(project, runs, job, saved)
