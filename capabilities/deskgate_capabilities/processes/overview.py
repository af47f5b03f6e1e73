"""Every caller's running jobs, for the person. Use it on the service's loop."""

from typing import NamedTuple

from deskgate_capabilities.processes.jobs import Job, Jobs
from deskgate_capabilities.processes.output import plain


class JobView(NamedTuple):
    id: str
    caller: str
    command: str
    started: float
    is_stopping: bool
    exit_code: int | None  # None while it runs
    output: str  # its end, and only of the watched job


class JobsOverview:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._watched: Job | None = None

    def look(self, watched_id: str | None) -> list[JobView]:
        """Oldest first. The watched job stays after it ends, so that its last words can be read.

        Looking takes nothing from the output that the job's caller has yet to read.
        """
        jobs = self._jobs.running()
        if self._watched and self._watched.id == watched_id and self._watched not in jobs:
            jobs.append(self._watched)
        self._watched = next((job for job in jobs if job.id == watched_id), None)
        return [self._view(job) for job in sorted(jobs, key=lambda job: job.started_at)]

    def stop(self, job_id: str) -> None:
        for job in self._jobs.running():
            if job.id == job_id:
                job.end("the person")

    def _view(self, job: Job) -> JobView:
        output = plain(job.streams.output.last_words()) if job is self._watched else ""
        is_stopping = job.ended_by is not None
        return JobView(
            job.id,
            job.caller,
            job.command.label,
            job.started_at,
            is_stopping,
            job.exit_code,
            output,
        )
