#!/usr/bin/env bash
# Writes the API's types from the binary that TWE names, and the page. With `--check`, fails if either is stale.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/node_modules/.bin:$PATH

made=$(mktemp -d)
trap 'rm -r "$made"' EXIT

TWE_HOME=$made/home "${TWE:-twe}" serve --openapi --workspace "$made" >"$made/openapi.json"
openapi-typescript "$made/openapi.json" --default-non-nullable=false --output "$made/schema.d.ts" >/dev/null
vite build --logLevel warn --outDir "$made/dist" --emptyOutDir
# The bundler lists the licences of code only.
printf '\n## Inter (OFL-1.1)\n\n' | cat - node_modules/@fontsource-variable/inter/LICENSE >>"$made/dist/licenses.txt"

if [[ ${1:-} != --check ]]; then
  rm -rf dist
  cp -r "$made/dist" dist
  cp "$made/schema.d.ts" src/api/schema.d.ts
elif ! diff -q "$made/schema.d.ts" src/api/schema.d.ts || ! diff -qr "$made/dist" dist; then
  echo "The types or dist/ are stale: run 'npm run build' in $PWD, then build twe again." >&2
  exit 1
fi
