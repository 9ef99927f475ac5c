// The sentences on the page: what the server last said of them, with the edits that are on their way.

import { changeId, get, post, session } from "./api.js";
import { flushed, save } from "./outbox.js";
import { edited, sameWords } from "./review-edits.js";

const PAGE = 10;
const KEPT = 60;

/**
 * An edit is `{change, op, sentence}`, with the sentence as it was shown just before. It is `pending`
 * until the server answers, and is kept among the `refused` if the answer is no.
 */
export class Store {
  ids = [];
  done = 0;
  total = 0;
  more = { before: false, after: false };
  pending = [];
  refused = [];
  #saved = new Map();
  #locked = new Set();
  #loading = {};
  #opened = 0;

  constructor(urls, { onchange, onrefusal }) {
    Object.assign(this, { urls, onchange, onrefusal });
    this.key = `review ${urls.sentences} ${session.user}`;
  }

  /** Take up the edits from before a reload. The server knows those it has made, and does not repeat them. */
  resume() {
    let kept = {};
    try {
      kept = JSON.parse(sessionStorage.getItem(this.key)) ?? {};
    } catch {
      // Storage is switched off.
    }
    this.refused = kept.refused ?? [];
    for (const edit of kept.pending ?? []) this.#send(edit);
  }

  /** The sentence as it will be once everything is saved. */
  sentence(id) {
    let shown = this.#saved.get(id);
    for (const { sentence, op } of this.pending) {
      const follows = sentence.id === id && sentence.version === shown?.version;
      if (follows && sameWords(sentence.words, shown.words)) shown = edited(shown, op);
    }
    return shown && this.#locked.has(id) ? { ...shown, waiting: true } : shown;
  }

  /** Start afresh, from the sentence `at` if one is given. `query` says which sentences are wanted. */
  async open(query, at) {
    await flushed();
    const page = await get(this.urls.sentences, { ...query, at, limit: PAGE });
    this.#opened += 1;
    this.#saved.clear();
    Object.assign(this, { query, ids: [] });
    this.more.before = at != null && page.sentences[0]?.number > 1;
    this.#add(page, "after");
  }

  /** Fetch the sentences `before` or `after` those that are here. */
  extend(side) {
    if (!this.more[side]) return Promise.resolve();
    const [opened, edge] = [this.#opened, this.ids.at(side === "before" ? 0 : -1)];
    return (this.#loading[side] ??= get(this.urls.sentences, { ...this.query, [side]: edge, limit: PAGE })
      .then((page) => opened === this.#opened && this.#add(page, side))
      .finally(() => delete this.#loading[side]));
  }

  /** Fetch one sentence as it is now, if it is not here. */
  async fetch(id) {
    if (!this.#saved.has(id)) this.#absorb(await get(this.urls.sentences, { at: id, limit: 1 }), true);
    return this.sentence(id);
  }

  edit(id, op) {
    const { words, ...sentence } = this.sentence(id);
    sentence.words = words.map(({ likely, ...word }) => word);
    return this.#send({ change: changeId(), op, sentence });
  }

  async tagAll(tag, occurrences) {
    const places = occurrences.map(({ sentence, version, word }) => ({ sentence, version, word }));
    for (const { sentence } of places) this.#locked.add(sentence);
    this.onchange();
    try {
      this.#absorb(await save(this.urls.like, { tag, occurrences: places }));
    } catch (refusal) {
      this.#absorb(refusal.data);
      throw refusal;
    } finally {
      for (const { sentence } of places) this.#locked.delete(sentence);
      this.onchange();
    }
  }

  /** Resolves to the `id` of a sentence that was put back, and the first `word` that differs. */
  async undo() {
    const answer = await post(this.urls.undo, { change: changeId() });
    const touched = answer.sentences.find(({ id }) => this.ids.includes(id)) ?? answer.sentences[0];
    const old = this.#saved.get(touched.id)?.words ?? [];
    const differs = (word, at) => ["form", "source", "tag"].some((name) => word[name] !== old[at]?.[name]);
    if (answer.removed.length || answer.sentences.some(({ id }) => !this.ids.includes(id))) {
      await this.open(this.query, touched.id);
    } else this.#absorb(answer);
    return { id: touched.id, word: Math.max(touched.words.findIndex(differs), 0) };
  }

  dismiss(edits) {
    this.refused = this.refused.filter((edit) => !edits.includes(edit));
    this.#changed();
  }

  async #send(edit) {
    const { change, op, sentence } = edit;
    this.pending.push(edit);
    const saving = save(`${this.urls.sentences}/${sentence.id}`, { change, op, version: sentence.version });
    this.#changed();
    try {
      const answer = await saving;
      if (this.ids.includes(sentence.id)) this.#rearrange(sentence.id, answer);
      this.#absorb(answer);
      return answer;
    } catch (refusal) {
      this.#absorb(refusal.data);
      this.refused.push({ ...edit, message: refusal.message, theirs: refusal.data?.sentences?.[0], by: refusal.data?.by });
      this.onrefusal(refusal);
      return null;
    } finally {
      this.pending.splice(this.pending.indexOf(edit), 1);
      this.#changed();
    }
  }

  #add({ sentences, done, total }, side) {
    const fresh = sentences.filter(({ id }) => !this.ids.includes(id));
    this.#absorb({ sentences: fresh }, true);
    this.ids[side === "before" ? "unshift" : "push"](...fresh.map(({ id }) => id));
    this.more[side] = sentences.length === PAGE;
    // A day's work must not make the page slow.
    if (side === "after" && this.ids.length > KEPT) {
      for (const id of this.ids.splice(0, PAGE)) this.#saved.delete(id);
      this.more.before = true;
    }
    Object.assign(this, { done, total });
    this.onchange();
  }

  /** Make room for the sentence that a split has added after `id`, and renumber after a split or a join. */
  #rearrange(id, { sentences, removed }) {
    const added = sentences.filter((sentence) => !this.ids.includes(sentence.id));
    const shift = added.length - removed.length;
    if (!shift) return;
    const next = this.ids.indexOf(id) + 1;
    for (const later of this.ids.slice(next).map((it) => this.#saved.get(it))) {
      this.#saved.set(later.id, { ...later, number: later.number + shift });
    }
    this.ids.splice(next, 0, ...added.map((sentence) => sentence.id));
    this.#absorb({ sentences: added }, true);
    this.done += added.filter(({ reviewed }) => reviewed).length;
    this.total += shift;
  }

  #absorb(answer, unknownToo = false) {
    for (const sentence of answer?.sentences ?? []) {
      const old = this.#saved.get(sentence.id);
      if (old) this.done += sentence.reviewed - old.reviewed;
      if (old || unknownToo) this.#saved.set(sentence.id, sentence);
    }
    for (const id of answer?.removed ?? []) {
      this.done -= Boolean(this.#saved.get(id)?.reviewed);
      this.#saved.delete(id);
      this.ids = this.ids.filter((it) => it !== id);
    }
  }

  #changed() {
    try {
      sessionStorage.setItem(this.key, JSON.stringify({ pending: this.pending, refused: this.refused }));
    } catch {
      // The outbox warns before the page is left with edits that are stored nowhere.
    }
    this.onchange();
  }
}
