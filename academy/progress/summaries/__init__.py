"""Summaries of everyone's work, kept up to date as it is done, so that no report has to read the work itself.

Most are sets of learners. Unlike counters, sets can be narrowed to a cohort, joined over days or over the lessons of a
course, and rid of staff when they are read. So roles, cohorts and courses can change, and no summary has to.
"""
