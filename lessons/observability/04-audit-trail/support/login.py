"""A small authorization server for practice, at https://login.example.test."""

from academy_issuer import Issuer

issuer = Issuer("https://login.example.test")
