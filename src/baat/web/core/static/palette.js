// Buttons that type the letters of a language which are not on the keyboard.

import { element } from "./dom.js";

/** Return a toolbar that types `letters` into `field` at the cursor. Arrow keys move between its buttons. */
export function palette(letters, field) {
  const insertLetter = (letter) => {
    field.setRangeText(letter, field.selectionStart, field.selectionEnd, "end");
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const buttons = [...letters].map((letter, index) =>
    element(
      "button",
      { type: "button", tabindex: index ? -1 : 0, onclick: () => insertLetter(letter) },
      // A combining mark is shown on a dotted circle.
      /^\p{M}/u.test(letter) ? `◌${letter}` : letter,
    ),
  );
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
    for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  };
  return element(
    "div",
    {
      class: "palette",
      role: "toolbar",
      dir: "ltr",
      hidden: !buttons.length,
      "aria-label": gettext("Special letters"),
      onkeydown,
      // The field keeps the focus, so that the keyboard of a phone stays open.
      onmousedown: (event) => event.preventDefault(),
    },
    ...buttons,
  );
}
