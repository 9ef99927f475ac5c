// The sentences on the page: what the server last said of them, with the edits that are on their way.

import { get } from "../core/api.js";
import { flushed, queue, save } from "../core/outbox.js";
import { edited, requestFor, sameWords, summaryFor, withTags } from "./edits.js";

const PAGE = 10;
const KEPT = 60;

/** An edit is `{op, sentence}`, with the sentence as it was shown just before. It is pending until the server answers. */
export class Store {
  ids = [];
  done = 0;
  total = 0;
  more = { before: false, after: false };
  #pending = [];
  #saved = new Map();
  #locked = new Set();
  #loading = {};
  #opened = 0;
  #answers = 0;

  constructor(urls, { onchange, onrefusal }) {
    Object.assign(this, { urls, onchange, onrefusal });
  }

  /** The sentence as it will be once everything is saved. */
  sentence(id) {
    let shown = this.#saved.get(id);
    for (const { sentence, op } of this.#pending) {
      if (shown && sentence.id === id && sameWords(sentence.words, shown.words)) shown = edited(shown, op);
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

  /** Fetch the sentences that are here again, and the one `also`, with the present tagger's suggestions. */
  async refresh(also) {
    await flushed();
    const [opened, answers, ids] = [this.#opened, this.#answers, [...this.ids, also].filter(Boolean)];
    if (!ids.length) return;
    const { sentences, done, total } = await get(this.urls.sentences, { ...this.query, ids: ids.join() });
    if (opened !== this.#opened) return;
    // An edit that was made meanwhile is newer than this answer.
    if (answers !== this.#answers || queue.length) return this.refresh(also);
    const later = this.ids.filter((id) => !ids.includes(id));
    this.#absorb({ sentences, removed: ids.filter((id) => !sentences.some((found) => found.id === id)) }, true);
    this.ids = [...sentences.map(({ id }) => id), ...later].sort((a, b) => this.#saved.get(a).number - this.#saved.get(b).number);
    Object.assign(this, { done, total });
    this.onchange();
  }

  /** Resolves to the server's answer, or to `null` if the edit was refused. */
  async edit(id, op) {
    const sentence = this.sentence(id);
    const edit = { op, sentence };
    this.#pending.push(edit);
    const saving = this.#send(requestFor(sentence, op), summaryFor(sentence, op), (answer) => {
      this.#pending.splice(this.#pending.indexOf(edit), 1);
      if (answer?.sentences && this.ids.includes(id)) this.#rearrange(id, answer);
    });
    this.onchange();
    return saving;
  }

  /** Give one tag to the `words`, which may be in any sentences. Resolves as `edit` does. */
  tagAll(tag, words, summary) {
    for (const { sentence } of words) this.#locked.add(sentence);
    this.onchange();
    return this.#send({ kind: "tag_like", tag, words }, summary, () => {
      for (const { sentence } of words) this.#locked.delete(sentence);
    });
  }

  async #send(body, summary, onanswer) {
    const answer = await save(this.urls.edit, body, { summary }).catch((refusal) => void this.onrefusal(refusal));
    this.#answers += 1;
    onanswer(answer);
    const tagged = (answer?.tagged ?? []).filter(({ id }) => this.#saved.has(id));
    const merged = tagged.map((sentence) => withTags(this.#saved.get(sentence.id), sentence));
    this.#absorb({ sentences: merged.filter(Boolean), ...answer });
    this.onchange();
    if (!answer || merged.includes(null)) this.refresh().catch(() => {});
    return answer ?? null;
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
}
