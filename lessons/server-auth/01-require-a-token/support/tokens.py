"""The user that each valid token belongs to."""

owners = {"k7-green-otter": "ada", "p2-quiet-heron": "bo"}
