from collections.abc import Iterator

from academy.grading.case import Case

SERVER = "https://notes.example.test/mcp"


def signs_in(case: Case) -> Iterator[None]:
    token = case.invoke("sign_in")
    requests = case.observe("upstream", host="login.example.test")
    yield
    token.require("returned")
    requests.require_match({"$contains": {"path": "/authorize", "query": {"resource": SERVER}}})
    requests.require_match({"$contains": {"path": "/token", "status": 200, "body": {"resource": SERVER}}})
    case.expect(isinstance(token.value, str) and token.value.count(".") == 2, "not-a-token")


def fresh_secrets(case: Case) -> Iterator[None]:
    tokens = [case.invoke("sign_in"), case.invoke("sign_in")]
    visits = case.probe("browser.visits")
    requests = case.observe("upstream", host="login.example.test")
    yield
    for token in tokens:
        token.require("returned")
    verifiers = {
        sent["body"]["code_verifier"] for sent in requests.value if sent["path"] == "/token" and sent["status"] == 200
    }
    case.expect(len(verifiers) == 2, "reused", name="code_verifier")
    case.expect(len({visit.get("state") for visit in visits.value}) == 2, "reused", name="state")
    for verifier in verifiers:
        case.expect(43 <= len(verifier) <= 128, "length", length=len(verifier))
        case.expect(verifier not in str(visits.value), "revealed")
