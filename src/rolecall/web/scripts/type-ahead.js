// Typing on a closed menu. Each key makes a choice, which redraws the menu, and so a browser's
// own type-ahead would take every key for the first. It also prefers ARG1-DSP to ARG1.

const PAUSE_MILLISECONDS = 1500;

let typing = { time: -Infinity };

/** The same for all the choices that one typed word makes, so that they are undone as one. */
export const gestureOf = (event) => event.detail?.typing;

function optionFor(select, typed) {
  const options = [...select.options].filter(({ dataset }) => !("untyped" in dataset));
  const tests = [
    ({ value }) => value.toLowerCase() === typed,
    ({ text }) => text.toLowerCase().startsWith(typed),
    ({ text }) => text.toLowerCase().includes(` ${typed}`),
    ({ text }) => text.toLowerCase().includes(typed),
  ];
  return tests.map((test) => options.find(test)).find(Boolean);
}

export function typeAhead(select) {
  select.addEventListener("keydown", (event) => {
    const { key, timeStamp: time } = event;
    const goesOn = typing.menu === select.dataset.key && time - typing.time < PAUSE_MILLISECONDS;
    if (event.ctrlKey || event.metaKey || event.altKey || key.length > 1 || (key === " " && !goesOn)) {
      if (key !== "Shift") typing.time = -Infinity;
      return;
    }
    event.preventDefault();
    if (!goesOn) typing = { menu: select.dataset.key, text: "" };
    Object.assign(typing, { time, text: typing.text + key.toLowerCase() });
    const option = optionFor(select, typing.text);
    if (!option || option.selected) return;
    option.selected = true;
    select.dispatchEvent(new CustomEvent("change", { detail: { typing } }));
  });
  return select;
}
