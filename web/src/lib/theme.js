// Light or dark, as chosen in the settings.

import { readStored } from "./storage.js";

export function applyTheme() {
  document.documentElement.dataset.theme = readStored("theme", "device");
}
