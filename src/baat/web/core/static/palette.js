// Buttons for the letters of a language that keyboards lack.

import { element } from "./dom.js";

/** A toolbar that types `letters` into `field`, at the caret. It is one tab stop; arrows move within it. */
export function palette(letters, field) {
  const type = (letter) => {
    field.setRangeText(letter, field.selectionStart, field.selectionEnd, "end");
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const buttons = [...letters].map((letter, index) =>
    element(
      "button",
      { type: "button", tabindex: index ? -1 : 0, onclick: () => type(letter) },
      // A combining mark needs something to sit on.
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
      // The field keeps the focus, so that a phone's keyboard stays up.
      onmousedown: (event) => event.preventDefault(),
    },
    ...buttons,
  );
}
