// The sentences of the Review screen: the server's last version of each, plus the edits that are not saved yet.
//
// The page shows the result of an edit before the server has answered (optimistic updates).

import { get } from "../core/api.js";
import { flushed, queue, save } from "../core/outbox.js";
import { edited, requestFor, sameWords, summaryFor, withTags } from "./edits.js";

const PAGE_SIZE = 10;
const MAX_SENTENCES = 60;

/**
 * `ids` lists the sentences on the page, in order. `done` and `total` count reviewed sentences and all sentences.
 */
export class Store {
  ids = [];
  done = 0;
  total = 0;
  /** Whether the server has more sentences before and after those on the page. */
  more = { before: false, after: false };
  /** The edits without an answer. Each is `{op, sentence}`, with the sentence as it was shown before the edit. */
  #pending = [];
  /** The server's last version of each sentence, by id. */
  #saved = new Map();
  /** The ids of the sentences that wait for the answer to `editAll`. */
  #locked = new Set();
  #loading = {};
  // These two counters show whether something has changed while a request was waiting for its answer.
  #openCount = 0;
  #answerCount = 0;

  constructor(urls, { onchange, onrefusal }) {
    Object.assign(this, { urls, onchange, onrefusal });
  }

  /** Return the sentence as it will be when all its edits are saved. */
  sentence(id) {
    let shown = this.#saved.get(id);
    for (const { sentence, op } of this.#pending) {
      if (shown && sentence.id === id && sameWords(sentence.words, shown.words)) shown = edited(shown, op);
    }
    return shown && this.#locked.has(id) ? { ...shown, waiting: true } : shown;
  }

  /** Replace all the sentences, starting at the sentence `at` if it is given. `query` filters the sentences. */
  async open(query, at) {
    await flushed();
    const page = await get(this.urls.sentences, { ...query, at, limit: PAGE_SIZE });
    this.#openCount += 1;
    this.#saved.clear();
    Object.assign(this, { query, ids: [] });
    this.more.before = at != null && page.sentences[0]?.number > 1;
    this.#add(page, "after");
  }

  /** Load more sentences. `side` is "before" or "after". */
  extend(side) {
    if (!this.more[side]) return Promise.resolve();
    const openCount = this.#openCount;
    const edgeId = this.ids.at(side === "before" ? 0 : -1);
    return (this.#loading[side] ??= get(this.urls.sentences, { ...this.query, [side]: edgeId, limit: PAGE_SIZE })
      .then((page) => openCount === this.#openCount && this.#add(page, side))
      .finally(() => delete this.#loading[side]));
  }

  /** Load the sentences on the page again, and also `extraId`, with the current tagger's suggestions. */
  async refresh(extraId) {
    await flushed();
    const openCount = this.#openCount;
    const answerCount = this.#answerCount;
    const ids = [...this.ids, extraId].filter(Boolean);
    if (!ids.length) return;
    const { sentences, done, total } = await get(this.urls.sentences, { ...this.query, ids: ids.join() });
    if (openCount !== this.#openCount) return;
    // An edit that was made meanwhile is newer than this answer.
    if (answerCount !== this.#answerCount || queue.length) return this.refresh(extraId);
    const later = this.ids.filter((id) => !ids.includes(id));
    this.#applyAnswer(
      { sentences, removed: ids.filter((id) => !sentences.some((sentence) => sentence.id === id)) },
      true,
    );
    this.ids = [...sentences.map(({ id }) => id), ...later].sort(
      (a, b) => this.#saved.get(a).number - this.#saved.get(b).number,
    );
    Object.assign(this, { done, total });
    this.onchange();
  }

  /** Save an edit. Resolve to the server's answer, or to `null` if the edit was refused. */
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

  /** Make one edit to all the `words`, which may be in any sentences. Resolves as `edit` does. */
  editAll(op, words, summary) {
    for (const { sentence } of words) this.#locked.add(sentence);
    this.onchange();
    return this.#send({ ...op, words }, summary, () => {
      for (const { sentence } of words) this.#locked.delete(sentence);
    });
  }

  async #send(body, summary, onanswer) {
    const answer = await save(this.urls.edit, body, { summary }).catch((refusal) => void this.onrefusal(refusal));
    this.#answerCount += 1;
    onanswer(answer);
    const tagged = (answer?.tagged ?? []).filter(({ id }) => this.#saved.has(id));
    const merged = tagged.map((sentence) => withTags(this.#saved.get(sentence.id), sentence));
    this.#applyAnswer({ sentences: merged.filter(Boolean), ...answer });
    this.onchange();
    if (!answer || merged.includes(null)) this.refresh().catch(() => {});
    return answer ?? null;
  }

  #add({ sentences, done, total }, side) {
    const newSentences = sentences.filter(({ id }) => !this.ids.includes(id));
    this.#applyAnswer({ sentences: newSentences }, true);
    this.ids[side === "before" ? "unshift" : "push"](...newSentences.map(({ id }) => id));
    this.more[side] = sentences.length === PAGE_SIZE;
    // Drop the first sentences, so that the page does not become slow during a long day of work.
    if (side === "after" && this.ids.length > MAX_SENTENCES) {
      for (const id of this.ids.splice(0, PAGE_SIZE)) this.#saved.delete(id);
      this.more.before = true;
    }
    Object.assign(this, { done, total });
    this.onchange();
  }

  /** Insert the sentence that a split has added after `id`, and renumber the sentences after a split or a join. */
  #rearrange(id, { sentences, removed }) {
    const added = sentences.filter((sentence) => !this.ids.includes(sentence.id));
    const shift = added.length - removed.length;
    if (!shift) return;
    const next = this.ids.indexOf(id) + 1;
    for (const later of this.ids.slice(next).map((otherId) => this.#saved.get(otherId))) {
      this.#saved.set(later.id, { ...later, number: later.number + shift });
    }
    this.ids.splice(next, 0, ...added.map((sentence) => sentence.id));
    this.#applyAnswer({ sentences: added }, true);
    this.done += added.filter(({ reviewed }) => reviewed).length;
    this.total += shift;
  }

  /** Store the sentences of an answer, and drop the removed ones. Unknown sentences are stored only if `addNew`. */
  #applyAnswer(answer, addNew = false) {
    for (const sentence of answer?.sentences ?? []) {
      const old = this.#saved.get(sentence.id);
      if (old) this.done += sentence.reviewed - old.reviewed;
      if (old || addNew) this.#saved.set(sentence.id, sentence);
    }
    for (const id of answer?.removed ?? []) {
      this.done -= Boolean(this.#saved.get(id)?.reviewed);
      this.#saved.delete(id);
      this.ids = this.ids.filter((otherId) => otherId !== id);
    }
  }
}
