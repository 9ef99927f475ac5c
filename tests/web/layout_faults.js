// Lists what a reader could not see whole on the page, or in its open dialog. See test_phones.py.

(screenWidth) => {
  const LONGEST_WORD = 20; // A longer one, such as a file's name, may be broken over two lines.
  const NARROWEST_FIELD = 64;
  const SMALLEST_TEXT = 10;
  // A concordance shows only as much of the context as there is room for.
  const CUT_ON_PURPOSE = ".occurrences :is(.before, .after)";

  const root = document.querySelector("dialog[open]") ?? document.body;
  const faults = new Set();
  const report = (fault, node, text = node.value || node.textContent) =>
    faults.add(`${fault}: <${node.localName} ${node.id || node.getAttribute("class") || ""}> ${text.trim().slice(0, 50)}`);

  function isShown(node) {
    if (!node.checkVisibility() || node.closest(`option, ${CUT_ON_PURPOSE}`)) return false;
    for (let parent = node; parent; parent = parent.parentElement) {
      if (getComputedStyle(parent).clipPath !== "none") return false; // For screen readers only.
    }
    return true;
  }

  /** The part of the screen's width in which a node can be seen without scrolling sideways. */
  function visibleSpan(node) {
    let [left, right] = [0, screenWidth];
    for (let parent = node; parent !== document.body; parent = parent.parentElement) {
      if (getComputedStyle(parent).overflowX === "visible") continue;
      const box = parent.getBoundingClientRect();
      [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
    }
    return [left - 1, right + 1];
  }

  function checkInside(node, box, text) {
    const [left, right] = visibleSpan(node);
    if (box.width && (box.left < left || box.right > right)) report("cut off at the side", node, text);
  }

  function checkText(node, text) {
    const range = document.createRange();
    for (const word of text.data.matchAll(/[\p{L}\p{M}\p{N}_]+/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
      const isLong = text.data.split(/\s/).some((run) => run.includes(word[0]) && run.length > LONGEST_WORD);
      if (lines.size > 1 && !isLong && !node.ownerSVGElement) report("squeezed", node, word[0]);
    }
    range.selectNode(text);
    checkInside(node, range.getBoundingClientRect(), text.data);
    const matrix = node.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : 1;
    if (parseFloat(getComputedStyle(node).fontSize) * scale < SMALLEST_TEXT) report("too small", node);
  }

  if (document.documentElement.scrollWidth > screenWidth) faults.add("the page scrolls sideways");
  for (const node of [...root.querySelectorAll("*")].filter(isShown)) {
    const box = node.getBoundingClientRect();
    if (node.matches("input, select, textarea, button")) checkInside(node, box);
    const isField = node.matches("select, textarea, input:not([type=checkbox], [type=radio])");
    if (isField && box.width < NARROWEST_FIELD) report("squeezed", node);
    const hidesRest = getComputedStyle(node).overflowY === "hidden" && !node.matches("progress, .curve");
    if (hidesRest && node.scrollHeight > node.clientHeight + 2) report("cut off at the bottom", node);
    if (node.matches("textarea")) continue;
    for (const child of node.childNodes) {
      if (child.nodeType === Node.TEXT_NODE && child.data.trim()) checkText(node, child);
    }
  }
  return [...faults];
};
