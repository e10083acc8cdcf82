// How a script's text is shown.

import { StreamLanguage } from "@codemirror/language";
import { Decoration, EditorView } from "@codemirror/view";

/** CodeMirror's own JSON has no comments. */
export const jsonWithComments = StreamLanguage.define({
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return stream.match(/^\s*:/, false) ? "propertyName" : "string";
    if (stream.match(/^(-?\d[\d.eE+-]*|true|false|null)/)) return "number";
    return /[{}[\],:]/.test(stream.next() ?? "") ? "punctuation" : null;
  },
  languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["[", "{", '"'] } },
});

/** A wrapped line goes on under its own start, so that the nesting can still be seen. */
export const hangingIndent = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, at) => doc.line(at + 1));
  return Decoration.set(
    lines.map(({ from, text }) => {
      const depth = Math.min(text.length - text.trimStart().length + 2, 24);
      return Decoration.line({ attributes: { style: `padding-left: ${depth + 1}ch; text-indent: -${depth}ch` } }).range(
        from,
      );
    }),
  );
});
