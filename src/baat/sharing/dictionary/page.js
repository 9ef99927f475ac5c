"use strict";
// Searches and draws the entries. The text of an entry is never read as HTML.

const PAGE_SIZE = 60;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { wording, languages } = data;
const articles = data.articles.map(([word, mark, tag, count, markedForms, glosses, examples]) => {
  return { word, mark, tag, count, markedForms, forms: markedForms.map(([form]) => form), glosses, examples };
});
let waiting = []; // For each result that is not drawn yet, a function that draws it.

function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const lower = (text) => text.normalize("NFC").toLowerCase().trim();

/** Text without capitals, accents and special letters. */
function plain(text) {
  const letters = Array.from(lower(text), (letter) => (letter in data.plain ? data.plain[letter] : letter));
  return letters.join("").normalize("NFD").replace(/[\u0300-\u036f]/g, "");
}

const guess = (mark) => mark && element("span", { className: "guess", title: wording.guess }, mark);

function drawGloss([text, mark], number) {
  const name = languages.length > 1 && element("small", {}, languages[number].toUpperCase());
  return text && element("span", { className: "gloss", lang: languages[number] }, name, text, " ", guess(mark));
}

function drawExample([text, reference, ...translations], forms) {
  const pieces = text.split(/([\s,.;:!?«»“”"()]+)/);
  const marked = pieces.map((piece) => (forms.includes(plain(piece)) ? element("mark", {}, piece) : piece));
  return element(
    "blockquote",
    {},
    element("p", { dir: "auto", lang: data.language }, ...marked),
    ...translations.map((line, number) => line && element("p", { className: "muted", lang: languages[number] }, line)),
    reference && element("small", {}, reference),
  );
}

function drawArticle({ word, mark, tag, count, markedForms, forms, glosses, examples }, open) {
  const head = element("b", {}, element("bdi", { lang: data.language }, word));
  const category = tag[0] && element("i", { className: "muted" }, tag[0], guess(tag[1]));
  return element(
    "details",
    { open },
    element("summary", {}, head, guess(mark), " ", category, ...glosses.map(drawGloss)),
    forms.length && element("p", {}, `${wording.forms}: `, element("bdi", {}, markedForms.map((form) => form.join("")).join(", "))),
    ...examples.map((example) => drawExample(example, [word, ...forms].map(plain))),
    count && element("small", {}, `${count} ${wording.count}`),
  );
}

function drawReverse([gloss, numbers], language) {
  const links = numbers.map((number) => {
    const { word, glosses } = articles[number];
    const mark = glosses[languages.indexOf(language)][1];
    return element("a", { href: `#${encodeURIComponent(word)}` }, element("bdi", {}, word), guess(mark && "?"));
  });
  return element("div", { className: "reverse" }, element("p", { lang: language }, element("strong", {}, gloss)), ...links);
}

function showMore() {
  byId("results").append(...waiting.splice(0, PAGE_SIZE).map((draw) => draw()));
  byId("more").hidden = !waiting.length;
}

function show(results) {
  waiting = results;
  byId("results").textContent = results.length ? "" : wording.nothing;
  showMore();
}

/** How well an article matches. A lower number is better, and -1 is no match. */
function rank(article, typed, query) {
  if (!article.keys) {
    article.keys = [article.word, ...article.forms].map(plain);
    article.meanings = article.glosses.map(([text]) => plain(text).split(", "));
  }
  const { keys, meanings } = article;
  const hasMeaning = (test) => meanings.some((glosses) => glosses.some(test));
  return [
    lower(article.word) === typed,
    keys.includes(query),
    meanings.some((glosses) => glosses[0] === query),
    hasMeaning((gloss) => gloss === query),
    keys.some((key) => key.startsWith(query)),
    hasMeaning((gloss) => ` ${gloss}`.includes(` ${query}`)),
    query.length > 2 && keys.some((key) => key.includes(query)),
  ].indexOf(true);
}

function search() {
  const typed = lower(byId("query").value);
  const query = plain(typed);
  byId("tabs").hidden = byId("letters").hidden = Boolean(query);
  if (!query) return byId("letters").querySelector("[aria-pressed=true]").click();
  const found = articles.map((article) => [rank(article, typed, query), article]).filter(([place]) => place >= 0);
  found.sort((first, second) => first[0] - second[0] || second[1].count - first[1].count);
  show(found.map(([place, article], number) => () => drawArticle(article, !number && place < 4)));
}

/** Fill a row with buttons, of which one is pressed at a time, and press the first. */
function choices(row, options) {
  const buttons = options.map(([label, choose]) => {
    const onclick = () => {
      buttons.forEach((other) => other.setAttribute("aria-pressed", other === button));
      choose();
    };
    const button = element("button", { onclick }, label);
    return button;
  });
  row.textContent = "";
  row.append(...buttons);
  buttons[0].click();
}

function browse(letters, items, draw) {
  const showRange = (start, stop) => show(items.slice(start, stop).map((item) => () => draw(item)));
  choices(byId("letters"), letters.map(([letter, start, stop]) => [letter, () => showRange(start, stop)]));
}

// A link in the reverse index searches for its word, and Back returns to the index.
function followLink() {
  byId("query").value = decodeURIComponent(location.hash.slice(1));
  search();
  if (location.hash) scrollTo(0, 0);
}

choices(byId("tabs"), [
  [wording.words, () => browse(data.letters, articles, (article) => drawArticle(article, false))],
  ...data.indexes.map(({ language, name, letters, items }) => [
    name,
    () => browse(letters, items, (item) => drawReverse(item, language)),
  ]),
]);
byId("query").oninput = () => {
  if (location.hash) history.replaceState(null, "", "#");
  search();
};
byId("more").onclick = showMore;
addEventListener("hashchange", followLink);
if (location.hash) followLink();
