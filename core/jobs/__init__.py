"""Work in the background. A job belongs to the server, not to a page, so it survives a page switch or a reload."""

from .job import Job, LatestJob, explained
from .job_queue import Lane, limit_jobs, refuse_if_line_is_full
from .registry import registry_lock, running_job, start_job
