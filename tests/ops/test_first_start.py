"""The first start's downloads on a school's network. The proxy here forwards nothing, and answers for the registry."""

import base64
import hashlib
import io
import ipaddress
import json
import os
import ssl
import tarfile
import threading
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from academy.sandbox import downloads
from academy.sandbox.errors import RuntimeBuildError

pytestmark = pytest.mark.slow


def _write_certificates(folder):
    """The school's own authority, and the key and certificate that it gives its proxy."""

    def issue(name, key, extension):
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string("CN=School"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - timedelta(days=1),
            not_valid_after=now + timedelta(days=1),
        )
        return builder.add_extension(extension, False).sign(school_key, hashes.SHA256()).public_bytes(pem)

    pem = serialization.Encoding.PEM
    school_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    (folder / "school.pem").write_bytes(issue("School", school_key, x509.BasicConstraints(True, None)))
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "proxy.pem").write_bytes(secret + issue("Proxy", key, names))


def _package():
    files = dict.fromkeys(downloads.PYODIDE_FILES, b"stand-in")
    files["package.json"] = b'{"name": "pyodide", "version": "1.0.0"}'
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


class _Proxy(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with suppress(OSError), self.server.tls.wrap_socket(self.connection, server_side=True) as opened:
            _Proxy(opened, self.client_address, self.server)

    def do_GET(self):
        content = self.server.files["package" if self.path.endswith(".tgz") else "index"]
        self.send_response(200)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def pip_conf(monkeypatch, tmp_path):
    """The only settings that pip and Deno have, with pins of the test's own."""
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "DENO_", "NPM_", "SSL_")) or name.upper().endswith(("_PROXY", "_BUNDLE")):
            monkeypatch.delenv(name)
    (tmp_path / "pins").mkdir()
    monkeypatch.setattr(downloads, "PINS", tmp_path / "pins")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    return tmp_path / "pip.conf"


@pytest.fixture
def school(monkeypatch, tmp_path, pip_conf):
    _write_certificates(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Proxy) as server:
        address, package = f"127.0.0.1:{server.server_port}", _package()
        integrity = f"sha512-{base64.b64encode(hashlib.sha512(package).digest()).decode()}"
        dist = {"tarball": f"https://{address}/pyodide/-/pyodide-1.0.0.tgz", "integrity": integrity}
        index = {"name": "pyodide", "dist-tags": {}, "versions": {"1.0.0": {"version": "1.0.0", "dist": dist}}}
        server.files = {"package": package, "index": json.dumps(index).encode()}
        server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server.tls.load_cert_chain(tmp_path / "proxy.pem")

        wanted = "npm:pyodide@1.0.0"
        lock = {"version": "5", "specifiers": {wanted: "1.0.0"}, "npm": {"pyodide@1.0.0": {"integrity": integrity}}}
        (downloads.PINS / "deno.lock").write_text(json.dumps(lock | {"workspace": {"dependencies": [wanted]}}))
        (downloads.PINS / "deno.json").write_text(json.dumps({"imports": {"p": wanted}, "nodeModulesDir": "auto"}))
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"https://{address}/")

        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield SimpleNamespace(proxy=f"http://{address}", authority=str(tmp_path / "school.pem"))
        server.shutdown()


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "PIP_CERT"])
def test_a_proxy_that_the_system_or_pip_trusts_is_trusted(school, monkeypatch, tmp_path, variable):
    monkeypatch.setenv("HTTPS_PROXY", school.proxy)
    monkeypatch.setenv(variable, school.authority)
    downloads.fetch_pyodide(tmp_path)
    assert (tmp_path / "pyodide.mjs").read_text() == "stand-in"


def test_a_proxy_that_only_pips_own_file_names_is_used(school, pip_conf, tmp_path):
    pip_conf.write_text(f"[global]\nproxy = {school.proxy}\ncert = {school.authority}\n")
    downloads.fetch_pyodide(tmp_path)
    assert (tmp_path / "pyodide.mjs").read_text() == "stand-in"


def test_a_proxy_that_nobody_trusts_is_refused(school, monkeypatch, tmp_path):
    monkeypatch.setenv("HTTPS_PROXY", school.proxy)
    with pytest.raises(RuntimeBuildError, match="certificate"):
        downloads.fetch_pyodide(tmp_path)


def test_pips_settings_for_where_to_install_are_overridden(pip_conf, monkeypatch, tmp_path):
    wheel = tmp_path / "tiny-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("tiny.py", "")
        archive.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n")
        archive.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("tiny-1.dist-info/RECORD", "")
    (downloads.PINS / "sdk.txt").write_text(f"tiny==1 --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("PIP_USER", "1")
    pip_conf.write_text(f"[install]\nprefix = {tmp_path / 'elsewhere'}\n")

    downloads.fetch_sdk(tmp_path)

    with zipfile.ZipFile(tmp_path / "sdk.zip") as archive:
        assert "tiny.py" in archive.namelist()
