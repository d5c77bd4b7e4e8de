import json
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.conf import settings

from academy.sandbox.runtime import ensure_runtime

RUN_IN_WORKER = """jobs => new Promise((resolve) => {
  const worker = new Worker("/worker.mjs", { type: "module" });
  const messages = [];
  let remaining = jobs.length;
  jobs.forEach((job) => worker.postMessage(job));
  worker.onmessage = ({ data }) => {
    messages.push(data);
    if (data.type === "failed" || (data.type === "done" && !--remaining)) {
      worker.terminate();
      resolve(JSON.stringify(messages));
    }
  };
})"""


@pytest.fixture(scope="session")
def runtime():
    return ensure_runtime(settings.CACHE_DIR)


class BrowserFiles(SimpleHTTPRequestHandler):
    extensions_map = {".mjs": "text/javascript"}

    def do_GET(self):
        if self.path == "/" or self.path[1:] in self.server.served:
            super().do_GET()
        else:
            self.send_error(404)

    def log_message(self, *args):
        pass


@pytest.fixture
def file_server(runtime):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(BrowserFiles, directory=runtime.directory)) as server:
        server.served = set(runtime.browser_files)
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}).start()
        yield server
        server.shutdown()


@pytest.fixture
def run_in_worker(page, file_server):
    """Runs jobs in one Chromium worker, and gives all that it posted."""

    def run(*jobs):
        page.goto(f"http://127.0.0.1:{file_server.server_port}/")
        return json.loads(page.evaluate(RUN_IN_WORKER, [json.dumps(job.as_json()) for job in jobs]))

    return run


@pytest.fixture(scope="module")
def listener():
    """A socket on loopback that nothing may have connected to by the end."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server
        with pytest.raises(BlockingIOError):
            server.accept()
