"""The authorization server, at https://login.example.test."""

from academy_issuer import Issuer

issuer = Issuer("https://login.example.test", clients={"ledger": "test-secret"})
