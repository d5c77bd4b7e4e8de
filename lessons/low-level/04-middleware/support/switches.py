# The names of the tools that are switched off.
off = ["loans"]
