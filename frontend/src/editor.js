// The site's editor: CodeMirror behind three functions, so that no page depends on its API.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
  redo,
  undo,
} from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { Language, bracketMatching, defineLanguageFacet, indentOnInput, indentUnit } from "@codemirror/language";
import { diff, unifiedMergeView } from "@codemirror/merge";
import { Compartment, EditorState, Prec, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { GFM, parser as markdownParser } from "@lezer/markdown";
import { sdkCompletion } from "./completion.js";
import { faults, setFaults } from "./faults.js";
import { styles } from "./styles.js";
import { hangingIndent } from "./wrapping.js";

const LANGUAGES = {
  python: () => [
    python(),
    pythonLanguage.data.of({ autocomplete: sdkCompletion }),
    indentUnit.of("    "),
    hangingIndent,
  ],
  markdown: () => new Language(defineLanguageFacet(), markdownParser.configure(GFM)),
  text: () => [],
};
const COMMANDS = { indent: indentMore, dedent: indentLess, undo, redo };
const UNTIL_THE_NEXT_KEY = 3_600_000;

const SPANISH = { Completions: "Sugerencias", "Control character": "Carácter de control" };

function basics({ language = "python", label, describedBy }) {
  const attributes = { "aria-label": label, tabindex: "0", ...(describedBy && { "aria-describedby": describedBy }) };
  return [
    styles,
    LANGUAGES[language](),
    lineNumbers(),
    EditorView.lineWrapping,
    highlightSpecialChars({ addSpecialChars: /[\u00a0\u202f]/ }),
    EditorView.contentAttributes.of(attributes),
    EditorState.phrases.of(document.documentElement.lang.startsWith("es") ? SPANISH : {}),
  ];
}

/** Typing over a selection, Chromium copies its colours into a style attribute, which the policy refuses and reports. */
function typeOverSelection(event, view) {
  if (event.inputType !== "insertText" || !event.data || event.isComposing || view.state.readOnly) return false;
  // Dictation and other tools may select and type in one go, before CodeMirror has heard of the selection.
  const selected = getSelection();
  if (view.state.selection.main.empty && !selected.isCollapsed) {
    const anchor = view.posAtDOM(selected.anchorNode, selected.anchorOffset);
    view.dispatch({ selection: { anchor, head: view.posAtDOM(selected.focusNode, selected.focusOffset) } });
  }
  const { from, to, empty } = view.state.selection.main;
  if (empty && !event.data.includes("\n")) return false;
  const insert = () =>
    view.state.update(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  const handlers = view.state.facet(EditorView.inputHandler);
  if (!handlers.some((handler) => handler(view, from, to, event.data, insert))) view.dispatch(insert());
  return true;
}

function keys(onSubmit) {
  // CodeMirror's own Escape frees Tab for two seconds only, and not at all when it closes the list of completions.
  const freeTab = (view) => (closeCompletion(view), view.setTabFocusMode(UNTIL_THE_NEXT_KEY), true);
  const submit = (shift) => () => Boolean(onSubmit) && (onSubmit({ shift }), true);
  return [
    Prec.highest(
      keymap.of([
        { key: "Escape", run: freeTab },
        { key: "Mod-Enter", run: submit(false), shift: submit(true) },
      ]),
    ),
    keymap.of([
      { key: "Tab", run: (view) => acceptCompletion(view) || indentMore(view), shift: indentLess },
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...historyKeymap,
    ]),
    EditorView.domEventHandlers({
      beforeinput: typeOverSelection,
      blur: (_event, view) => view.setTabFocusMode(false),
    }),
  ];
}

/** Scrolls the editor alone. CodeMirror's own scrolling would move the page away from the results. */
function revealLine(view, number) {
  const { doc } = view.state;
  view.requestMeasure({
    read: () => view.lineBlockAt(Math.min(doc.line(Math.min(number, doc.lines)).from, view.state.doc.length)),
    write({ top, bottom }, { scrollDOM }) {
      const { scrollTop, clientHeight } = scrollDOM;
      if (top < scrollTop || bottom + view.defaultLineHeight > scrollTop + clientHeight)
        scrollDOM.scrollTop = top - clientHeight / 2;
    },
  });
}

/**
 * Puts an editor in the place of a textarea, which stays in its form, hidden and up to date, and gets `input` events.
 * Options: `language` ("python", "markdown" or "text"), `label`, `describedBy`, `onChange(text)`, and
 * `onSubmit({shift})` for Ctrl+Enter. Throws in a browser too old for it, and leaves the textarea as it was.
 */
export function createEditor(textarea, options = {}) {
  const { language = "python", onChange, onSubmit } = options;
  const label = options.label ?? textarea.labels?.[0]?.textContent.trim() ?? textarea.name;
  const describedBy = options.describedBy ?? textarea.getAttribute("aria-describedby");
  const undoable = new Compartment();
  const view = new EditorView({
    doc: textarea.value,
    extensions: [
      keys(onSubmit),
      basics({ language, label, describedBy }),
      undoable.of(history()),
      faults,
      highlightActiveLine(),
      language === "python" ? [indentOnInput(), bracketMatching(), closeBrackets(), autocompletion()] : [],
      EditorState.readOnly.of(textarea.readOnly),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        textarea.value = state.doc.toString();
        textarea.dispatchEvent(new Event("input", { bubbles: true }));
        onChange?.(textarea.value);
      }),
    ],
  });
  const hadFocus = document.activeElement === textarea;
  textarea.after(view.dom);
  textarea.hidden = true;
  if (hadFocus) {
    view.dispatch({ selection: { anchor: Math.min(textarea.selectionStart, view.state.doc.length) } });
    view.focus();
  }

  return {
    text: () => view.state.doc.toString(),
    /** Replaces the text in one step that undo takes back, unless `forget` asks for an empty history. */
    setText(text, { forget = false } = {}) {
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: text },
        annotations: isolateHistory.of("full"),
      });
      if (!forget) return;
      view.dispatch({ effects: undoable.reconfigure([]) });
      view.dispatch({ effects: undoable.reconfigure(history()) });
    },
    /** Takes in someone else's edits. Only what differs changes, so the cursor stays, and undo leaves them alone. */
    mergeText(text) {
      const changes = diff(view.state.doc.toString(), text, { scanLimit: 5000 }).map((change) => ({
        from: change.fromA,
        to: change.toA,
        insert: text.slice(change.fromB, change.toB),
      }));
      view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
    },
    insert: (text) =>
      view.dispatch(view.state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true }),
    /** One of "indent", "dedent", "undo" and "redo". */
    command: (name) => COMMANDS[name](view),
    /** Shows each `{line, message}` until the text next changes. */
    markFaults(list) {
      view.dispatch({ effects: setFaults.of(list) });
      if (list.length) revealLine(view, list[0].line);
    },
    goToLine(number, column = 1) {
      const line = view.state.doc.line(Math.min(Math.max(number, 1), view.state.doc.lines));
      const anchor = Math.min(line.from + Math.max(column, 1) - 1, line.to);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
    focus: () => view.focus(),
  };
}

/** Shows `text`, highlighted and read-only, in `parent`. Options: `language` and `label`. */
export function createViewer(parent, text, options, extensions = []) {
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [basics(options), EditorState.readOnly.of(true), extensions],
  });
  // A phone would otherwise open its keyboard.
  view.contentDOM.inputMode = "none";
  return { destroy: () => view.destroy() };
}

/** As `createViewer` shows `after`, with the lines that only `before` has struck out in their places. */
export function createComparison(parent, before, after, options) {
  const changes = unifiedMergeView({ original: before, mergeControls: false, highlightChanges: false });
  return createViewer(parent, after, options, changes);
}
