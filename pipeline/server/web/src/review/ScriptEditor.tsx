import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownLanguage } from "@codemirror/lang-markdown";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffectEvent, useImperativeHandle, useLayoutEffect, useRef, type Ref } from "react";
import { cache, queries } from "../api/queries";
import type { Finding } from "../api/types";
import { completeScript, type Schema } from "./completion";
import { hangingIndent, jsonWithComments } from "./syntax";

const language = new Compartment();

const JSON_SUPPORT = [
  jsonWithComments,
  hangingIndent,
  closeBrackets(),
  autocompletion({
    icons: false,
    override: [async (context) => completeScript((await cache.query(queries.scriptSchema)) as Schema, context)],
  }),
];

export interface ScriptHandle {
  select(span: number[]): void;
}

interface Props {
  ref: Ref<ScriptHandle>;
  text: string;
  /** Of exactly this text. Without them, the last ones stay, and move with the edits. */
  findings?: Finding[];
  onChange: (text: string) => void;
  /** The user has moved the cursor, or typed. */
  onCursor: (text: string, offset: number) => void;
}

function clamped(view: EditorView, [from = 0, to = 0]: number[]) {
  const { length } = view.state.doc;
  return { from: Math.min(from, length), to: Math.min(to, length) };
}

export function ScriptEditor({ ref, text, findings, onChange, onCursor }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const changed = useEffectEvent(onChange);
  const moved = useEffectEvent(onCursor);
  const isJson = /^\s*[{/]/.test(text);

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ state, docChanged, transactions }) => {
      const isOutside = transactions.some((it) => it.isUserEvent("outside"));
      if (docChanged && !isOutside) changed(state.doc.toString());
      if (transactions.some((it) => ["input", "delete", "select"].some((event) => it.isUserEvent(event)))) {
        moved(state.doc.toString(), state.selection.main.head);
      }
    });
    const keys = [...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap];
    const view = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        [
          lineNumbers(),
          lintGutter(),
          highlightActiveLine(),
          EditorView.lineWrapping,
          syntaxHighlighting(classHighlighter),
        ],
        [history(), bracketMatching(), search({ top: true }), language.of([])],
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...keys]),
        EditorView.contentAttributes.of({ "aria-label": "Script" }),
        listener,
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === text) return;
    const { length } = view.state.doc;
    // The first text is not something to undo.
    const annotations = Transaction.addToHistory.of(length > 0);
    view.dispatch({ changes: { from: 0, to: length, insert: text }, userEvent: "outside", annotations });
  }, [text]);

  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: language.reconfigure(isJson ? JSON_SUPPORT : markdownLanguage) });
  }, [isJson]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !findings) return;
    const diagnostics = findings.map(({ span, severity, message, hint }): Diagnostic => ({
      ...clamped(view, span),
      severity: severity === "error" ? "error" : "warning",
      message: hint ? `${message}\n${hint}` : message,
    }));
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [findings]);

  useImperativeHandle(ref, () => ({
    select(span) {
      const view = editor.current;
      if (!view) return;
      const { from, to } = clamped(view, span);
      view.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      view.focus();
    },
  }));

  return <div ref={parent} className="script" />;
}
