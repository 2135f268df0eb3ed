// Sorting no more than is shown, since a database may have a great many rows.

export const ALPHABET = new Intl.Collator("en", { numeric: true });

/** The first `count` that a stable sort would give. */
export function firstInOrder(items, count, compare) {
  let best = [];
  let last;
  for (const item of items) {
    if (last !== undefined && compare(item, last) >= 0) continue;
    best.push(item);
    if (best.length >= 2 * count) last = (best = best.sort(compare).slice(0, count)).at(-1);
  }
  return best.sort(compare).slice(0, count);
}

export const commonest = (counts, count) => firstInOrder(counts, count, (a, b) => b[1] - a[1]);

export const tally = (counts, value) => counts.set(value, (counts.get(value) ?? 0) + 1);
