"""Keeping a threaded process's memory flat."""

import sys

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Have all threads allocate from one heap. Call this before starting them.

    By default glibc gives threads heaps of their own, and each would grow to hold a model's working memory,
    though models run one at a time.
    """
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(M_ARENA_MAX, 1)
