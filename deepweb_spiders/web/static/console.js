// Every page works without this file; it adds live updates and small conveniences.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit]")) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
  if (event.target.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});

// The part marked data-live is fetched again for as long as the server marks it so.
async function refresh() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  if (!document.hidden) {
    let fresh = null;
    try {
      const text = await (await fetch(location.href)).text();
      fresh = new DOMParser().parseFromString(text, "text/html").getElementById(live.id);
    } catch {
      // Said below, as for an error page.
    }
    document.getElementById("offline").hidden = Boolean(fresh);
    if (fresh) update(live, fresh);
  }
  setTimeout(refresh, 1000);
}

// Only what differs is replaced, so that focus, scrolling and a click under way survive.
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const alike = old.cloneNode().isEqualNode(fresh.cloneNode());
  if (!alike || old.childNodes.length !== fresh.childNodes.length) {
    old.replaceWith(fresh);
    return;
  }
  const children = [...fresh.childNodes];
  [...old.childNodes].forEach((child, at) => update(child, children[at]));
}

setTimeout(refresh, 500);
