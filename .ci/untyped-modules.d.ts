declare module "*/vendor.min.js";
declare module "pyodide/pyodide.asm.mjs";
declare module "pyodide/pyodide-lock.json";
