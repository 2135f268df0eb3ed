// The events that have dates, in order, under a chart whose bars narrow the dates.

import { button, counted, el } from "./dom.js";
import { following, sourceButton } from "./events-view.js";
import { countsOf, lastDayOf } from "./filters.js";
import { verdicts } from "./frames.js";
import { firstInOrder } from "./ordering.js";

const MOST_BARS = 62;
const DAY = 86_400_000;
const DATE_FORMATS = [{}, { month: "long" }, { month: "long", day: "numeric" }]
  .map((parts) => new Intl.DateTimeFormat("en-GB", { year: "numeric", timeZone: "UTC", ...parts }));

function dateInWords(date) {
  const moment = new Date(date.slice(0, 10));
  return Number.isNaN(+moment) ? date : DATE_FORMATS[date.slice(0, 10).split("-").length - 1].format(moment);
}

/** Equal stretches of time, each as its first and last date: days, months, or runs of years. */
function periodsOver(dates) {
  const [first, last] = [dates[0], dates.at(-1)];
  const precision = Math.min(...new Set(dates.map((date) => date.length)));
  const range = (from, to, step = 1) => Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, n) => from + n * step);
  const [day, month, year] = [(date) => Date.parse(date) / DAY, (date) => 12 * date.slice(0, 4) + (date.slice(5, 7) - 1), (date) => +date.slice(0, 4)];
  const digits = (number, length) => String(number).padStart(length, "0");
  if (precision === 10 && day(last) - day(first) < MOST_BARS) {
    return range(day(first), day(last)).map((n) => Array(2).fill(new Date(n * DAY).toISOString().slice(0, 10)));
  }
  if (precision >= 7 && month(last) - month(first) < MOST_BARS) {
    return range(month(first), month(last)).map((n) => Array(2).fill(`${digits(Math.floor(n / 12), 4)}-${digits((n % 12) + 1, 2)}`));
  }
  const step = [1, 10, 100].find((years) => (year(last) - year(first)) / years < MOST_BARS) ?? 1000;
  return range(year(first) - (year(first) % step), year(last), step).map((n) => [digits(n, 4), digits(n + step - 1, 4)]);
}

export class TimelineView {
  #results;

  constructor(results) {
    this.#results = results;
  }

  draw() {
    const { events } = this.#results;
    const dated = events.filter(({ date }) => date);
    if (!dated.length) return el("p.rc-empty", {}, "None of the events shown has a date.");
    const first = firstInOrder(dated, this.#results.limit("dated event"), (a, b) => (a.date > b.date) - (a.date < b.date));
    let place = 0;
    const days = [...Map.groupBy(first, ({ date }) => date.slice(0, 10))].map(([date, items]) =>
      el("li", {}, el("time", { datetime: date }, dateInWords(date)), el("ul", {}, items.map((item) => this.#entry(item, place++)))));
    const undated = events.length - dated.length;
    return [this.#chart(dated), el("ol.rc-timeline", {}, days),
      this.#results.more("dated event", dated.length, undated > 0 && `Not shown: ${counted(undated, "event")} with no date.`)];
  }

  #chart(dated) {
    const counts = countsOf(dated, ({ date }) => date.slice(0, 10));
    const dates = [...counts.keys()].sort();
    const periods = periodsOver(dates);
    if (periods.length < 2) return undefined;
    let next = 0;
    const heights = periods.map(([, last]) => {
      let count = 0;
      while (next < dates.length && dates[next].slice(0, last.length) <= last) count += counts.get(dates[next++]);
      return count;
    });
    const most = Math.max(...heights);
    const bars = periods.map(([first, last], place) => {
      if (!heights[place]) return el("span");
      const name = `${[...new Set([first, last])].map(dateInWords).join(" to ")}: ${counted(heights[place], "event")}`;
      const narrow = () => this.#results.go({ since: first + "-01-01".slice(first.length - 4), until: lastDayOf(last) });
      return button(el("i", { style: `height: ${(100 * heights[place]) / most}%` }), narrow, { title: name, "aria-label": name, "data-key": `bar-${first}` });
    });
    return el("figure.rc-chart", {}, el("div", {}, bars),
      el("figcaption", {}, el("span", {}, dateInWords(periods[0][0])), el("span", {}, dateInWords(periods.at(-1)[1]))));
  }

  #entry(item, place) {
    const { who, did, what, to_whom: toWhom, condition, date } = item.event;
    return el("li", { onclick: following(this.#results, item) },
      el("p", { dir: "auto" }, date.length > 10 && el("span.rc-soft", {}, date.slice(11), " "), who ? el("b", {}, who) : what, " ",
        el("b.rc-did", {}, did), " ", who && what, toWhom && el("span.rc-soft", {}, ` → ${toWhom}`),
        condition && el("span.rc-soft", {}, ` (${condition})`), " ", verdicts(item.event)),
      sourceButton(this.#results, item, `dated event-${place}`));
  }
}
