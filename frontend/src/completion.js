// Completion for the names of the official SDK. A test imports every name in sdk.json from the pinned version.
import { ifNotIn } from "@codemirror/autocomplete";
import sdk from "./sdk.json";

const kind = (name) => (/^[A-Z_]+$/.test(name) ? "constant" : /^[A-Z]/.test(name) ? "class" : "function");
const methods = (names) => names.map((label) => ({ label, type: "method" }));

/** Completing a name also imports it, since the module that it lives in is the part that people get wrong. */
function importing(name, module) {
  return (view, _completion, from, to) => {
    const text = view.state.doc.toString();
    const changes = [{ from, to, insert: name }];
    if (!new RegExp(`^\\s*from \\S+ import (\\([^)]*|.*)\\b${name}\\b`, "m").test(text)) {
      const before = text.slice(0, from);
      const last = [...before.matchAll(/^(from \S+ import \([^)]*\).*|from \S+ import .*|import .*)\n/gm)].at(-1);
      changes.unshift({ from: last ? last.index + last[0].length : 0, insert: `from ${module} import ${name}\n` });
    }
    const anchor = view.state.changes(changes).mapPos(to, 1);
    view.dispatch({ changes, selection: { anchor }, userEvent: "input.complete" });
  };
}

const globals = [
  ...Object.entries(sdk.modules).flatMap(([module, names]) =>
    names.map((label) => ({ label, type: kind(label), detail: module, boost: 1, apply: importing(label, module) })),
  ),
  ...sdk.keywords.map((label) => ({ label, type: "property" })),
];

function complete(context) {
  const before = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, context.pos);
  const word = context.matchBefore(/\w*/);
  const offer = (options) => ({ from: word.from, options, validFor: /^\w*$/ });

  const module = before.match(/^\s*from ([\w.]+)$/)?.[1];
  if (module) {
    const options = Object.keys(sdk.modules).map((label) => ({ label, type: "namespace" }));
    return { from: context.pos - module.length, options, validFor: /^[\w.]*$/ };
  }
  const source = before.match(/^\s*from ([\w.]+) import /)?.[1];
  if (source) return offer((sdk.modules[source] ?? []).map((label) => ({ label, type: kind(label) })));
  const owner = before.match(/(\w+)\.\w*$/)?.[1];
  if (owner) return Object.hasOwn(sdk.members, owner) ? offer(methods(sdk.members[owner])) : null;
  return word.text || context.explicit ? offer(globals) : null;
}

export const sdkCompletion = ifNotIn(["String", "FormatString", "Comment"], complete);
