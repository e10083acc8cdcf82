import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // The first to have `light-dark()`.
    target: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: "licenses.txt" },
    chunkSizeWarningLimit: 800,
    rolldownOptions: {
      // dist/ is committed and never cached, so names without hashes keep its history readable.
      output: { entryFileNames: "[name].js", chunkFileNames: "[name].js", assetFileNames: "[name][extname]" },
      checks: { moduleLevelDirective: false },
    },
  },
});
