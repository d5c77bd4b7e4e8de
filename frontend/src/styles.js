// How the editor looks. Colours are custom properties from static/css/editor.css, so they follow the site's theme.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { StyleModule } from "style-mod";

// In a document CodeMirror writes a <style> element, which needs a nonce, and a cached page cannot have one.
// In a shadow root it uses a constructed sheet, which the policy allows. So hand it the document in that shape.
const sheets = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(value) {
    document.adoptedStyleSheets = value;
  },
};
const mount = StyleModule.mount;
StyleModule.mount = (_root, modules) => mount(sheets, modules);

const colour = (name) => `var(--editor-${name})`;

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier, tags.processingInstruction], color: colour("keyword") },
  { tag: [tags.string, tags.monospace, tags.url], color: colour("string") },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], color: colour("number") },
  { tag: [tags.comment, tags.quote], color: colour("comment") },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.link], color: colour("name") },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className, tags.meta], color: colour("name") },
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { color: colour("text"), backgroundColor: colour("background"), fontSize: "var(--editor-font-size)" },
  "&.cm-focused": { outline: `2px solid ${colour("focus")}`, outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--editor-font)", lineHeight: "1.6" },
  ".cm-content": { caretColor: colour("text"), padding: "0.6rem 0" },
  ".cm-line": { padding: "0 0.75rem 0 0.5rem" },
  ".cm-gutters": { color: colour("comment"), backgroundColor: "transparent", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 0.4rem 0 0.7rem" },
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLine": { backgroundColor: colour("active") },
  ".cm-specialChar": { color: colour("error"), outline: `1px solid ${colour("error")}` },
  ".cm-tooltip": {
    color: colour("text"),
    backgroundColor: colour("background"),
    border: `1px solid ${colour("border")}`,
    borderRadius: "6px",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--editor-font)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { color: colour("background"), backgroundColor: colour("text") },
  ".cm-line.cm-faulty, &.cm-focused .cm-line.cm-faulty": { backgroundColor: colour("removed") },
  ".cm-fault": {
    padding: "0.3rem 0.75rem",
    color: colour("error"),
    backgroundColor: colour("removed"),
    borderLeft: `3px solid ${colour("error")}`,
    font: "0.85rem/1.4 var(--font)",
    whiteSpace: "pre-wrap",
  },
  "&.cm-merge-b .cm-changedLine": { backgroundColor: colour("added") },
  ".cm-deletedChunk": { backgroundColor: colour("removed"), paddingLeft: "0.5rem" },
  ".cm-deletedChunk del": { textDecoration: "line-through", textDecorationColor: colour("error") },
});

export const styles = [theme, syntaxHighlighting(highlighting)];
