// @ts-check
// CodeMirror, set up for Python, with a mark for the line at fault.

import * as CodeMirror from "./vendor.min.js";
import { indentationOf } from "./source.js";

const { Decoration, EditorState, EditorView, StateEffect, StateField } = CodeMirror;

/** @typedef {any} View The bundle of CodeMirror has no types. */

/** Its value is a line's number, or null. */
const markLine = StateEffect.define();
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(/** @type {any} */ marks, /** @type {any} */ { changes, effects, startState, state }) {
    const effect = effects.find((/** @type {any} */ it) => it.is(markLine));
    if (effect?.value) return Decoration.set(Decoration.line({ class: "at-fault" }).range(state.doc.line(effect.value).from));
    if (effect || !marks.size) return Decoration.none;
    // The mark follows its line until that line is edited.
    const { from, to } = startState.doc.lineAt(marks.iter().from);
    return changes.touchesRange(from, to) ? Decoration.none : marks.map(changes);
  },
  provide: (/** @type {unknown} */ field) => EditorView.decorations.from(field),
});

/** CodeMirror's own Enter goes by the syntax, which a line that is half typed misleads. */
function breakLine(/** @type {View} */ view) {
  const { state } = view;
  if (state.readOnly) return true;
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const unit = state.facet(CodeMirror.indentUnit);
  let indent = before.match(/^\s*/)[0];
  if (/^[^#]*:\s*(#.*)?$/.test(before)) indent += unit;
  else if (/^\s*(return|raise|pass|break|continue)\b(.*[^,([{\\])?$/.test(before)) indent = indent.slice(unit.length);
  view.dispatch(state.replaceSelection(`\n${indent}`), { scrollIntoView: true, userEvent: "input" });
  return true;
}

export class Editor {
  /** Tab indents only once the visitor is at work here, and not after Esc. So it is never a trap. */
  tabIndents = false;

  /**
   * @param {HTMLElement} parent
   * @param {() => void} onChange
   */
  constructor(parent, onChange) {
    this.onChange = onChange;
    this.view = new EditorView({ parent });
    /** @type {(type: string, listener: (event: KeyboardEvent) => void) => void} */
    const on = (type, listener) => this.view.contentDOM.addEventListener(type, listener, { capture: true });
    on("blur", () => (this.tabIndents = false));
    on("click", () => (this.tabIndents = true));
    on("keydown", ({ key }) => ["Tab", "Shift"].includes(key) || (this.tabIndents = key !== "Escape"));
  }

  /** @type {string} */
  get text() {
    return this.view.state.doc.toString();
  }

  /** Shows another file, with an undo history of its own. */
  load(/** @type {string} */ doc, /** @type {boolean} */ isReadOnly) {
    const tab = { key: "Tab", run: () => this.tabIndents && CodeMirror.indentMore(this.view), shift: () => this.tabIndents && CodeMirror.indentLess(this.view) };
    // The page runs the bot on these keys.
    const run = { key: "Mod-Enter", run: () => true };
    const extensions = [
      CodeMirror.lineNumbers(),
      CodeMirror.highlightActiveLineGutter(),
      CodeMirror.highlightSpecialChars(),
      CodeMirror.history(),
      CodeMirror.python(),
      CodeMirror.indentUnit.compute(["doc"], (/** @type {any} */ state) => indentationOf(state.doc.toString())),
      CodeMirror.indentOnInput(),
      CodeMirror.bracketMatching(),
      CodeMirror.search(),
      CodeMirror.syntaxHighlighting(CodeMirror.classHighlighter),
      CodeMirror.keymap.of([tab, run, { key: "Enter", run: breakLine }, ...CodeMirror.defaultKeymap, ...CodeMirror.historyKeymap, ...CodeMirror.searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Your bot's code", "aria-describedby": "editor-keys", tabindex: "0" }),
      EditorView.updateListener.of((/** @type {{ docChanged: boolean }} */ update) => update.docChanged && this.onChange()),
      EditorView.lineWrapping,
      EditorState.readOnly.of(isReadOnly),
      faultyLine,
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** With null, clears the mark. It scrolls only the editor, and not under somebody who is typing. */
  mark(/** @type {number | null} */ number) {
    const { view } = this;
    view.dispatch({ effects: markLine.of(number) });
    if (!number || view.hasFocus) return;
    view.requestMeasure({
      read: () => view.lineBlockAt(view.state.doc.line(Math.min(number, view.state.doc.lines)).from).top - view.scrollDOM.clientHeight / 2,
      write: (/** @type {number} */ top) => (view.scrollDOM.scrollTop = top),
    });
  }

  goTo(/** @type {number} */ number) {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(Math.max(number, 1), doc.lines));
    const anchor = line.from + line.text.search(/\S|$/);
    this.view.dom.scrollIntoView({ block: "nearest" });
    this.view.focus();
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }
}
