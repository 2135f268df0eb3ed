// The menu of texts that this browser has kept.

import { button, byId, counted, el, fill } from "../../views/scripts/dom.js";
import { embedded } from "../../views/scripts/library.js";
import { closeMenu } from "./menus.js";
import { attempt } from "./notices.js";
import { forgetWork, listWorks } from "./store.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const [{ database }] = embedded("server");

/** Of a database that is not being served, only the corrected documents are here. */
export const canOpen = ({ isDatabase, corrected, digest }) => !isDatabase || corrected || digest === database?.digest;

export function offerEarlierWork(workspace) {
  const menu = byId("earlier");

  function row({ id, name, corrected, saved = id }) {
    const open = () => {
      closeMenu(menu);
      workspace.reopen(id);
    };
    const forget = async () => {
      if (corrected && !confirm(`Forget this text, and your work on ${counted(corrected, "sentence")} of it?`)) return;
      await forgetWork(id);
      if (id === workspace.id) location.replace(location.pathname);
      await list();
      menu.querySelector("summary").focus();
    };
    const details = [WHEN.format(saved), corrected && `${counted(corrected, "sentence")} worked on`].filter(Boolean);
    return el("div.work", {},
      button([name, el("small.rc-soft", {}, details.join(" · "))], open, { "aria-current": String(id === workspace.id) }),
      button("Forget", forget, { class: "rc-quiet removing", "aria-label": `Forget ${name}` }));
  }

  const list = async () => fill(menu.lastElementChild, (await listWorks()).filter(canOpen).map(row));
  menu.addEventListener("toggle", () => menu.open && attempt("Earlier work cannot be listed", list()));
}
