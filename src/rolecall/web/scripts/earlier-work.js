// The menu of texts that this browser has kept.

import { button, byId, counted, el, fill } from "../../views/scripts/dom.js";
import { complain } from "./notices.js";
import { forgetWork, listWorks } from "./store.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function offerEarlierWork(workspace) {
  const menu = byId("earlier");

  function row({ id, name, corrected }) {
    const open = () => {
      menu.open = false;
      workspace.reopen(id);
    };
    const forget = async () => {
      if (corrected && !confirm(`Forget this text, and your work on ${counted(corrected, "sentence")} of it?`)) return;
      await forgetWork(id);
      if (id === workspace.id) location.replace(location.pathname);
      else await list();
    };
    const details = [WHEN.format(id), corrected && `${counted(corrected, "sentence")} worked on`].filter(Boolean);
    return el("div.work", {},
      button([name, el("small.rc-soft", {}, details.join(" · "))], open, { "aria-current": String(id === workspace.id) }),
      button("Forget", forget, { class: "rc-quiet", "aria-label": `Forget ${name}` }));
  }

  const list = async () => fill(menu.lastElementChild, (await listWorks()).map(row));
  menu.addEventListener("toggle", () => menu.open && list().catch(complain("Earlier work cannot be listed")));
}
