// Puts the language's special letters under the row of each field that has data-letters.

import { palette } from "./palette.js";

const letters = JSON.parse(document.getElementById("letters").textContent);
for (const field of document.querySelectorAll("[data-letters]")) field.closest(".row").after(palette(letters, field));
