# Sourced by the scripts: moves to the checkout, and sets $python to an interpreter that is new enough.
cd "$(dirname "$0")/.."
python=
for candidate in ${PYTHON:-.venv/bin/python python3 python python3.14 python3.13 python3.12 python3.11}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11, 5))' 2>/dev/null; then
        python=$candidate
        break
    fi
done
if [ -z "$python" ]; then
    echo "MCP Academy needs Python 3.11.5 or newer. Install it, or set PYTHON to its path." >&2
    exit 1
fi
