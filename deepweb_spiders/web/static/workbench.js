// Picking values. The preview runs no script of its own; this page listens to its clicks.

const form = document.getElementById("picks");
const frame = document.getElementById("preview");
const rows = () => [...form.querySelectorAll(".pick")];
const part = (row, name) => row.querySelector(`[name=${name}]`);
let chosenRow = null; // whose value box was entered last
let filledRow = null;

function pick(event) {
  const element = event.target.closest("[data-n]");
  if (!element) return;
  const selected = event.shiftKey ? "" : frame.contentWindow.getSelection().toString();
  const text = (selected || element.dataset.value || element.innerText).replace(/\s+/g, " ").trim();
  if (!text) return;
  if (event.shiftKey && filledRow) {
    part(filledRow, "value").value += `\n${text}`;
  } else {
    // The second click of a double click narrows the first.
    const again = event.detail > 1 && filledRow;
    filledRow = again || chosenRow || rows().find((row) => !part(row, "value").value);
    part(filledRow, "value").value = text;
    part(filledRow, "element").value = element.dataset.n;
  }
  chosenRow = null;
  if (!part(filledRow, "name").value) part(filledRow, "name").focus({ preventScroll: true });
  show();
  keep();
}

function show() {
  const last = rows().at(-1);
  if (part(last, "name").value || part(last, "value").value) {
    const blank = last.cloneNode(true);
    for (const box of blank.children) box.value = "";
    last.after(blank);
  }
  const picked = rows().filter((row) => part(row, "value").value);
  const preview = frame.contentDocument;
  for (const element of preview.querySelectorAll(".picked")) element.classList.remove("picked");
  for (const row of picked) {
    const number = CSS.escape(part(row, "element").value);
    preview.querySelector(`[data-n="${number}"]`)?.classList.add("picked");
  }
}

// So that picks survive a move to another open page.
function keep() {
  const body = new URLSearchParams(new FormData(form));
  body.set("action", "keep");
  fetch(form.getAttribute("action"), { method: "POST", body, keepalive: true });
}

function listen() {
  frame.contentDocument.addEventListener("click", pick);
  show();
}

if (form) {
  frame.addEventListener("load", listen);
  if (frame.contentDocument?.body) listen();
  form.addEventListener("input", show);
  form.addEventListener("change", keep);
  form.addEventListener("focusin", ({ target }) => {
    const row = target.closest(".pick");
    const waits = row && (target.name === "value" || !part(row, "value").value);
    chosenRow = waits ? row : null;
  });
}
