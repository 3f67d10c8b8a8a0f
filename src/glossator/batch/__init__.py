"""A job over many sources: read, explain and render, on the workers."""

from glossator.batch.jobs import Chunks, Explain, Job, Links, Read, Segment, Tables, Words
from glossator.batch.running import run
from glossator.batch.summary import Failure, Progress, Summary
from glossator.batch.task import Limits
from glossator.render.outputs import Output

__all__ = [
    "Chunks",
    "Explain",
    "Failure",
    "Job",
    "Limits",
    "Links",
    "Output",
    "Progress",
    "Read",
    "Segment",
    "Summary",
    "Tables",
    "Words",
    "run",
]
