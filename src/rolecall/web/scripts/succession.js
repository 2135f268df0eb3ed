// What a new answer takes over from the work in hand and from earlier work on the same input.

import { counted, figure } from "../../views/scripts/dom.js";
import { Marks, addressOf, aligned, gist, marksInRecord } from "./marks.js";
import { storing } from "./notices.js";
import { listWorks, loadMarks } from "./store.js";

/**
 * Give `work` its id and its marks, and return the marks to store. `earlier` is the work whose
 * text was labelled again, if any. It is replaced only if nothing of it would be lost.
 */
export async function succeed(work, earlier) {
  const twin = (await storing(listWorks()))?.find(({ digest }) => digest === work.digest);
  const twins = twin && twin.id !== earlier?.summary.id ? await loadMarks(twin.id) : undefined;

  const old = earlier?.library.passages ?? [];
  const pairs = aligned(old, work.library.passages);
  const before = earlier?.marks.all ?? [];
  const moved = new Marks([...pairs].flatMap(([from, to]) =>
    earlier.marks.of(from).map(([field, value]) => ({ address: addressOf(to), field, value }))));
  const carried = work.library.passages.flatMap((passage) =>
    moved.of(passage).map(([field, value]) => ({ address: addressOf(passage), field, value })));

  const replaces = earlier && !twins && !earlier.summary.isDatabase && 2 * pairs.size >= old.length && carried.length === before.length;
  const id = replaces ? earlier.summary.id : twins ? twin.id : Date.now();
  const name = replaces && earlier.library.documents[0].title ? earlier.summary.name : work.summary.name;
  work.summary = { id, name, digest: work.digest };
  const marks = [...(twins ?? work.library.documents.flatMap(marksInRecord)), ...carried];
  const passages = work.take(marks);
  if (passages.length && (carried.length || twins)) work.remarks.push(keptInWords(passages, earlier, work));
  return [...(replaces ? before.map(({ address, field }) => ({ address, field })) : []), ...marks];
}

function keptInWords(passages, earlier, work) {
  const kept = `your work on ${counted(passages.length, "sentence")} is kept`;
  const modelOf = ({ library }) => JSON.stringify(JSON.parse(library.documents[0].outline.record).model);
  const judged = passages.filter(({ checked, corrected }) => checked || corrected);
  if (!earlier || earlier.summary.isDatabase || !judged.length || modelOf(earlier) === modelOf(work)) return kept;
  return `${kept}, and this model gives your frames for ${figure(judged.filter(({ frames, answer }) => gist(frames) === gist(answer)).length)} of ${figure(judged.length)}`;
}
