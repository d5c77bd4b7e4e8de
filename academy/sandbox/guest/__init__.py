"""The code that runs inside the sandbox, beside the learner's, under the name `_guest`.

The host imports only `roles` and `bundles` and `formats`.
"""
