import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react(), tailwind()],
  resolve: { tsconfigPaths: true },
  server: { port: 1420, strictPort: true },
  // The content security policy refuses fonts in `data:` URLs.
  build: { assetsInlineLimit: 0, reportCompressedSize: false, chunkSizeWarningLimit: 800 },
});
