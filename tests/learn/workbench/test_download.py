import io
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest

from academy.learn.workbench.download import seeded, with_guarded_run
from tests.learn.workbench.support import files_of

GUARDED = 'if __name__ == "__main__":\n    mcp.run()\n'
CALLER = """
import sys, anyio
from mcp import Client, StdioServerParameters

async def main():
    async with Client(StdioServerParameters(command=sys.executable, args=[sys.argv[1]])) as client:
        for amount in (60, 60):
            result = await client.call_tool("withdraw", {"name": "Em", "amount": amount})
            print(result.is_error, result.content[0].text)

anyio.run(main)
"""


def download(client, path, source):
    response = client.post(path, {"source": source})
    assert response["Content-Disposition"].startswith("attachment")
    return zipfile.ZipFile(io.BytesIO(response.content))


@pytest.mark.django_db
@pytest.mark.slow
def test_the_sdks_client_can_call_a_download_over_stdio(client, tmp_path):
    download(client, "/en/workbench/withdraw/download/", files_of("withdraw").solution).extractall(tmp_path)

    # In a process of its own, since Playwright may have an event loop running in this one.
    command = [sys.executable, "-c", CALLER, str(tmp_path / "server.py")]
    called = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)

    assert called.stdout.splitlines() == ["False Done.", "True Error executing tool withdraw: Em has only 40.0."]
    assert f"mcp=={version('mcp')}" in (tmp_path / "requirements.txt").read_text().splitlines()


@pytest.mark.django_db
def test_a_download_holds_the_files_of_the_first_scenario(client, lessons_dir):
    scenarios = lessons_dir / "basics/02-divide/scenarios.toml"
    files = 'files = { "data/rates/today.txt" = "1.5" }\n'
    scenarios.write_text(scenarios.read_text().replace("[[scenario]]\n", f"[[scenario]]\n{files}", 1))

    assert download(client, "/en/workbench/divide/download/", "").read("data/rates/today.txt") == b"1.5"


@pytest.mark.django_db
def test_the_playgrounds_download_explains_itself_in_the_learners_language(client):
    archive = download(client, "/es/playground/download/", "mcp = make()  # ñ\r\n")

    assert sorted(archive.namelist()) == ["README.md", "requirements.txt", "server.py"]
    assert "## Añádelo a un host" in archive.read("README.md").decode()
    assert archive.read("server.py").decode() == f"mcp = make()  # ñ\n\n\n{GUARDED}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("mcp = S()\n", f"mcp = S()\n\n\n{GUARDED}"),
        ("mcp = S('ñ')\nmcp.run()\n", f"mcp = S('ñ')\n{GUARDED}"),
        ("mcp = S()\n# mcp.run()\n", f"mcp = S()\n# mcp.run()\n\n\n{GUARDED}"),
        (f"mcp = S()\n{GUARDED}", f"mcp = S()\n{GUARDED}"),
        ("app = MCPServer('a')", f"app = MCPServer('a')\n\n\n{GUARDED.replace('mcp', 'app')}"),
        ("mcp = S(\n", f"mcp = S(\n\n\n{GUARDED}"),
        ("print('a script')\n", "print('a script')\n"),
    ],
)
def test_a_server_is_run_once_and_only_as_a_program(source, expected):
    assert with_guarded_run(source) == expected


def test_seeds_replace_the_values_in_support_files():
    support = {"crew.py": 'ñ = "é"; balances: dict = {\n}  # kept\nseen = set()\n', "shop/stock.py": "import os\n"}

    files = seeded(support, {"crew.balances": {"Em": 200}, "crew.seen": ["a"], "shop.stock.open": True})

    assert files["crew.py"] == "ñ = \"é\"; balances: dict = {'Em': 200}  # kept\nseen = set(['a'])\n"
    assert files["shop/stock.py"] == "import os\n\n\nopen = True\n"
