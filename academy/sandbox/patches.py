"""Three edits to Pyodide's loader. Unedited, it spends part of every restore on addresses that nothing asks for."""

from pathlib import Path

from academy.sandbox.errors import RuntimeBuildError

_EDITS = (
    # Give an address only to the symbols that are imported, not to all that Python exports. The loader already
    # resolves any other when a library first asks for it.
    (
        "updateGOT(origExports);",
        "updateGOT(Object.fromEntries(Object.keys(GOT).filter(name=>name in origExports)"
        ".map(name=>[name,origExports[name]])));",
    ),
    # Let interpreter.mjs answer from memory where a function is, since the first search indexes the whole table.
    (
        "var addFunction=(func,sig)=>{var rtn=getFunctionAddress(func);",
        "var addFunction=(func,sig)=>{var rtn=Module.findFunction(()=>getFunctionAddress(func));",
    ),
    ("functionsInTableMap.set(func,ret);", "functionsInTableMap?.set(func,ret);"),
)


def patch_loader(path: Path) -> None:
    text = path.read_text(encoding="utf-8")
    for old, new in _EDITS:
        if text.count(old) != 1:
            raise RuntimeBuildError(f"This version of Pyodide's loader does not have exactly one `{old}` to edit.")
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8", newline="")
