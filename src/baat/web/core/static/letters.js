// Adds buttons for the language's special letters below each field that has the attribute data-letters.

import { palette } from "./palette.js";

const letters = JSON.parse(document.getElementById("letters").textContent);
for (const field of document.querySelectorAll("[data-letters]")) field.closest(".row").after(palette(letters, field));
