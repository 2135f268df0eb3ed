const form = document.querySelector("form");
const box = form.querySelector("textarea");
const picker = form.querySelector("input[type=file]");
const results = document.querySelector("#frames");
const statusLine = document.querySelector("#status");
let latest = new AbortController();

function report(message, failed = false) {
  statusLine.textContent = message;
  statusLine.classList.toggle("failed", failed);
  if (failed) results.replaceChildren();
}

function count(selector, noun) {
  const number = results.querySelectorAll(selector).length;
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

async function label() {
  latest.abort(); // An older answer must not replace a newer one.
  const { signal } = (latest = new AbortController());
  results.ariaBusy = "true";
  report("Labelling…");
  try {
    const response = await fetch("view", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text: box.value.toWellFormed(), kinds: new FormData(form).getAll("kinds") }),
      signal,
    });
    if (response.ok) {
      results.innerHTML = await response.text(); // The server's template has escaped the text.
      report(`${count(".rc-frame", "frame")} in ${count(".rc-sentence", "sentence")}`);
    } else {
      report(`Not labelled: ${(await response.json()).detail}.`, true);
    }
  } catch {
    if (signal.aborted) return;
    report("The server did not answer. Is rolecall serve still running?", true);
  }
  results.ariaBusy = "false";
}

async function load(file) {
  if (!file) return;
  if (file.size > Number(form.dataset.maxBytes)) {
    return report(`${file.name} is too large for this page. Use rolecall label.`, true);
  }
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    if (/\0|^%PDF-|^\{\\rtf/.test(text)) throw new TypeError("not plain text");
    box.value = text;
  } catch {
    return report(`${file.name} is not plain text in UTF-8.`, true);
  }
  await label();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  label();
});
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
form.querySelector("fieldset").addEventListener("change", label);
form.querySelector("#open").addEventListener("click", () => picker.click());
picker.addEventListener("change", async () => {
  await load(picker.files[0]);
  picker.value = ""; // So that the same file can be chosen again.
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name === "drop") load(event.dataTransfer.files[0]);
  });
}
label();
