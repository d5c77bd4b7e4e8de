"""The editor beside a lesson: Run, Check, drafts, past attempts and Download."""
