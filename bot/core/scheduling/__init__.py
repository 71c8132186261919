"""Where a request waits.

scheduler   admission control, threads and deadlines; it puts the others together
budget      a weighted semaphore, for requests and their files' bytes
lanes       fair queues for costly work, one for each size of job
retry       exponential backoff, and writes that wait for the database
"""
