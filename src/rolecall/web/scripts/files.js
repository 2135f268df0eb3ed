// Files and folders that are dropped or chosen, as a list of `{file, name}` with no two of one name.

import { ALPHABET } from "../../views/scripts/ordering.js";

const HIDDEN = /(^|\/)(\.|~\$|__MACOSX)/; // Also Office's locks, and a Mac's zip litter.

async function filesUnder(entry) {
  const promised = (call) => new Promise((resolve, reject) => call(resolve, reject));
  if (entry.isFile) return [{ file: await promised(entry.file.bind(entry)), name: entry.fullPath.slice(1) }];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await promised(reader.readEntries.bind(reader))).length;) { // A hundred at a time.
    for (const child of some) if (!HIDDEN.test(child.name)) found.push(...(await filesUnder(child)));
  }
  return found;
}

function inOrder(files) {
  const taken = new Set();
  return files.sort((a, b) => ALPHABET.compare(a.name, b.name)).map(({ file, name: own }) => {
    let name = own;
    for (let count = 2; taken.has(name); count++) name = own.replace(/(\.\w+(\.gz)?)?$/, ` (${count})$&`);
    taken.add(name);
    return { file, name };
  });
}

export const chosenFiles = (files) => inOrder([...files]
  .filter(({ webkitRelativePath: path }) => !HIDDEN.test(path.slice(path.indexOf("/"))))
  .map((file) => ({ file, name: file.webkitRelativePath || file.name })));

export async function droppedFiles({ items }) {
  // The items are gone once the event is over, so all are asked for before anything is awaited.
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : [{ file, name: file.name }];
  });
  return inOrder((await Promise.all(found)).flat());
}
