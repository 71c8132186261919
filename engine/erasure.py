"""Erasing what the jobs hold in memory of a user's text."""

from engine import predict
from engine.resources import Resources
from engine.spin.recent import RecentBatches


def forget_session(resources: Resources, session: str) -> None:
    """Drop all that memory holds of what `session` typed, and of their private styles."""
    predict.forget_session(resources, session)
    if batches := resources.peek(RecentBatches):
        batches.clear()  # They have no owner, and anyone else's are written again when needed.
