// The menus that drop down: "Download" and "Earlier work".

/** The focus was within it, and would otherwise be lost with its contents. */
export function closeMenu(menu) {
  menu.open = false;
  menu.querySelector("summary").focus();
}

export function closeMenusWhenLeft() {
  for (const menu of document.querySelectorAll(".menu")) {
    document.addEventListener("click", (event) => event.composedPath().includes(menu) || (menu.open = false));
    menu.addEventListener("keydown", (event) => event.key === "Escape" && closeMenu(menu));
  }
}
