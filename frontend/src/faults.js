// An error shown on its line, with the message under it: a tooltip would be out of reach on a phone.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

class Message extends WidgetType {
  constructor(text) {
    super();
    this.text = text;
  }

  toDOM() {
    return Object.assign(document.createElement("div"), { className: "cm-fault", textContent: this.text });
  }
}

export const setFaults = StateEffect.define();

function decorate(doc, faults) {
  const byLine = new Map(faults.map(({ line, message }) => [Math.min(Math.max(line, 1), doc.lines), message]));
  const ranges = [...byLine].flatMap(([number, message]) => [
    Decoration.line({ class: "cm-faulty" }).range(doc.line(number).from),
    Decoration.widget({ widget: new Message(message), block: true, side: 1 }).range(doc.line(number).to),
  ]);
  return Decoration.set(ranges, true);
}

export const faults = StateField.define({
  create: () => Decoration.none,
  update(marks, transaction) {
    const effect = transaction.effects.find((candidate) => candidate.is(setFaults));
    if (effect) return decorate(transaction.newDoc, effect.value);
    return transaction.docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});
