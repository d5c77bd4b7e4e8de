// A wrapped line goes on further in than it began, so that Python's blocks keep their shape in a narrow editor.
import { Decoration, ViewPlugin } from "@codemirror/view";

const HANG = 2;
const MOST = 14;
// On a phone a long name would otherwise leave the first row of its line blank.
const BREAKS = "word-break: var(--editor-word-break, break-word)";

function decorate({ state: { doc }, viewport }) {
  const ranges = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const line = doc.line(number);
    const columns = Math.min(line.text.match(/^ */)[0].length + HANG, MOST);
    // CodeMirror sets this through the CSS object model, which the Content-Security-Policy allows.
    const style = `padding-left: calc(0.5rem + ${columns}ch); text-indent: -${columns}ch; ${BREAKS}`;
    ranges.push(Decoration.line({ attributes: { style } }).range(line.from));
  }
  return Decoration.set(ranges);
}

export const hangingIndent = ViewPlugin.define(
  (view) => ({
    decorations: decorate(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.decorations = decorate(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
