import gzip
import json
from dataclasses import asdict

import pytest

from academy.accounts.models import User
from academy.grading.exercise import load_exercise
from academy.grading.service import visible_job
from tests.learn.workbench.support import files_of, post

pytestmark = pytest.mark.django_db
RUN = "/en/workbench/divide/run/"


def test_the_server_runs_the_visible_scenarios_and_records_nothing(client, pool):
    reply = post(client, RUN, source=files_of("divide").solution).json()

    assert (reply["status"], reply["ranOn"]) == ("passed", "server")
    assert not User.objects.exists()


def test_a_forged_pass_from_the_browser_earns_nothing(client, learner, pool):
    client.force_login(learner)
    files = files_of("divide")
    events = []
    for transcript in pool.run(visible_job(load_exercise(files), files.solution)):
        events += [{"kind": "begin"}, *map(asdict, transcript.events), {"kind": "end", "text": "finished"}]

    reply = post(client, RUN, source=files.starter, digest=files.digest, events=json.dumps(events)).json()

    assert (reply["status"], reply["ranOn"]) == ("passed", "browser")
    assert "XP" not in reply["html"]
    assert not learner.attempts.exists()


def test_transcripts_of_an_older_exercise_are_run_again(client, pool):
    reply = post(client, RUN, source=files_of("divide").solution, digest="older", events="[]").json()

    assert (reply["status"], reply["ranOn"], reply["digest"]) == ("passed", "server", files_of("divide").digest)


@pytest.mark.parametrize(
    ("events", "status"), [("{", 400), ("{}", 400), ("[" * 5000, 400), ('[1, {"kind": []}, {"kind": "begin"}]', 200)]
)
def test_malformed_events_never_pass_or_crash(client, events, status):
    response = post(client, RUN, source="x", digest=files_of("divide").digest, events=events)

    assert response.status_code == status
    assert b'"status": "passed"' not in response.content


def test_the_job_holds_neither_the_solution_nor_what_is_expected(client):
    reply = client.get("/en/workbench/withdraw/job/").json()

    assert set(reply["job"]["support"]) == {"bank.py"}
    assert reply["job"]["source"] == ""
    assert {step["kind"] for plan in reply["job"]["plans"] for step in plan["steps"]} <= {"send", "probe", "seed"}


def test_the_runtime_is_immutable_precompressed_and_confined_to_its_folder(client, pool):
    worker = client.get("/runtime/").json()["worker"]
    plain, packed = (client.get(worker, headers={"Accept-Encoding": coding}) for coding in ("gzip;q=0", "br, gzip"))

    assert gzip.decompress(packed.getvalue()) == plain.getvalue()
    assert (packed["Content-Type"], packed["Content-Encoding"]) == ("text/javascript", "gzip")
    assert "immutable" in packed["Cache-Control"]
    assert "Cookie" not in packed["Vary"]
    folder = "testserver" + worker.removesuffix("worker.mjs")
    assert packed["Content-Security-Policy"] == (
        f"default-src 'none'; script-src {folder} 'wasm-unsafe-eval'; connect-src {folder}"
    )


def test_only_the_browsers_files_of_the_current_runtime_are_served(client, pool):
    folder = client.get("/runtime/").json()["worker"].removesuffix("worker.mjs")

    for path in (f"{folder}manifest.json", f"{folder}..", "/runtime/0123456789abcdef/worker.mjs"):
        assert client.get(path, follow=True).status_code == 404


def test_a_runtime_that_is_not_built_is_not_offered(client, settings, tmp_path):
    settings.CACHE_DIR = tmp_path

    assert client.get("/runtime/", follow=True).status_code == 404
