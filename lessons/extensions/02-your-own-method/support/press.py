# How long the jobs that are already waiting will take.
seconds_queued = 60


def seconds_for(pages, colour):
    return seconds_queued + pages * (5 if colour else 2)
