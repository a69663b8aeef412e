// Theme, shortcuts and small comforts. Every page works without this file.
"use strict";

const root = document.documentElement;
root.classList.add("js");
// Set before the first paint, so that the other theme never flashes.
if (localStorage.theme) root.dataset.theme = localStorage.theme;

function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  if (next === system) {
    localStorage.removeItem("theme");
    delete root.dataset.theme;
  } else {
    root.dataset.theme = localStorage.theme = next;
  }
  document.dispatchEvent(new Event("themechange"));
}

async function copySnippet(button) {
  const text = button.nextElementSibling;
  getSelection().selectAllChildren(text);
  // Browsers offer no clipboard over plain HTTP. The text is then left selected.
  await navigator.clipboard?.writeText(text.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Selected";
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(except)) menu.open = false;
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  if (target.closest("#theme")) toggleTheme();
  if (target.closest("#keys")) root.classList.toggle("show-keys");
  if (target.matches("[data-copy]")) copySnippet(target);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest(".menu")?.firstElementChild.focus();
    closeMenus(null);
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
});

// Keeps the fields that were left empty out of the address.
document.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
