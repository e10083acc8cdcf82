// Completion of a JSON script's keys and values, from its schema.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import { getLocation, parse, type JSONPath } from "jsonc-parser";

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  enum?: unknown[];
  enumDescriptions?: string[];
  const?: unknown;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

const member = (value: unknown, key: string | number) => (value as Record<string, unknown> | undefined)?.[key];

/** A schema and all that it is made of. Of those told apart by `type`, only the one that `value` names. */
function expand(root: Schema, schema: Schema, value: unknown): Schema[] {
  const [tag, named] = [schema.properties?.type?.const, member(value, "type")];
  if (tag !== undefined && named !== undefined && tag !== named) return [];
  const target = schema.$ref ? root.$defs?.[schema.$ref.replace("#/$defs/", "")] : undefined;
  const parts = [target ?? [], schema.allOf ?? [], schema.anyOf ?? [], schema.oneOf ?? []].flat();
  return [schema, ...parts.flatMap((part) => expand(root, part, value))];
}

function schemasAt(root: Schema, script: unknown, path: JSONPath) {
  let [schemas, value] = [[root], script];
  for (const [at, key] of path.entries()) {
    const children = schemas.map((it) =>
      typeof key === "number" ? it.items : (it.properties?.[key] ?? it.additionalProperties),
    );
    // A `type` that is being typed must not narrow its own choices.
    value = at === path.length - 2 && path.at(-1) === "type" ? undefined : member(value, key);
    schemas = children.filter((child) => typeof child === "object").flatMap((child) => expand(root, child, value));
  }
  return { schemas, value };
}

function choices(root: Schema, schema: Schema, info?: string): { word: unknown; info?: string }[] {
  // An object may be written as one of its keys' values, which its description names.
  const keys = /A string is (?:its|their) `(\w+)`/.exec(schema.description ?? "");
  const short = keys?.[1] ? schema.properties?.[keys[1]] : undefined;
  return [
    ...(schema.enum ?? []).map((word, at) => ({ word, info: schema.enumDescriptions?.[at] })),
    ...(schema.const === undefined ? [] : [{ word: schema.const, info: schema.description ?? info }]),
    ...(schema.type === "boolean" ? [{ word: true }, { word: false }] : []),
    ...(short ? expand(root, short, undefined).flatMap((it) => choices(root, it)) : []),
  ];
}

export function completeScript(root: Schema, context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  const typed = context.matchBefore(/"[^"\s,:{}[\]]*|[\w-]+/);
  if (!typed && !context.explicit) return null;
  const text = state.doc.toString();
  const { path, isAtPropertyKey, previousNode } = getLocation(text, pos);
  const start = typed?.from ?? pos;
  // After a closing quote, or well into a sentence.
  if (previousNode && previousNode.offset < start && previousNode.offset + previousNode.length >= start) return null;
  const isQuoted = text[start] === '"';
  const { schemas, value } = schemasAt(root, parse(text), isAtPropertyKey ? path.slice(0, -1) : path);
  const option = (word: unknown, info?: string): Completion => ({
    label: String(word),
    info,
    apply(view: EditorView, _: Completion, from: number, to: number) {
      const rest = view.state.sliceDoc(to, to + 80);
      const end = (isQuoted && /^[\w-]*"/.exec(rest)?.[0].length) || 0;
      const insert = JSON.stringify(word) + (isAtPropertyKey && !/^\s*:/.test(rest.slice(end)) ? ": " : "");
      const begin = from - Number(isQuoted);
      view.dispatch({
        changes: { from: begin, to: to + end, insert },
        selection: { anchor: begin + insert.length },
        userEvent: "input.complete",
      });
    },
  });
  const options = isAtPropertyKey
    ? schemas
        .flatMap((it) => Object.entries(it.properties ?? {}))
        .filter(([key]) => member(value, key) === undefined)
        .map(([key, it]) => option(key, it.description))
    : schemas.flatMap((it) => choices(root, it)).map(({ word, info }) => option(word, info));
  return { from: start + Number(isQuoted), options: [...new Map(options.map((it) => [it.label, it])).values()] };
}

/** The index of the scene that an offset lies in, and how many scenes are written. */
export function sceneAt(text: string, offset: number) {
  const [key, index] = getLocation(text, offset).path;
  const scenes = member(parse(text), "scenes");
  return key === "scenes" && typeof index === "number" && Array.isArray(scenes)
    ? { index, of: scenes.length }
    : undefined;
}
