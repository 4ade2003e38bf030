import js from "@eslint/js";
import globals from "globals";

const APP = "services/poque/web/static";

const VENDORED = "**/vendor/";

// The first release's files are not linted. Any file that is added is.
const FIRST_RELEASE = [
  "examples/node-bot/bot.js",
  `${APP}/app.js`,
  `${APP}/lib/{api,dialogs,dom,links,lists,session,time,words}.js`,
  `${APP}/pages/{clock,directing,door,entering,lobby,ratings,replay,seat,tournament,watch}.js`,
  `${APP}/pieces/{cards,chips}.js`,
  `${APP}/table/{controls,felt,offers,ranking,room,story,view}.js`,
];

export default [
  { ignores: [...FIRST_RELEASE, VENDORED, ".venv", "build", "dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: [`${APP}/**`], languageOptions: { globals: globals.browser } },
];
