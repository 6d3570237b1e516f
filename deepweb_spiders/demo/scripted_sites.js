// The script of every site in scripted_sites.py.
const $ = (selector) => document.querySelector(selector);
const wanted = new URLSearchParams(location.search).get("q") || "";

function addRow(bird) {
  const row = $("#results").appendChild(document.createElement("li"));
  row.style.minHeight = "120px";
  row.innerHTML = `<a href="/bird/${bird.id}">${bird.name}</a><p>${bird.about}</p>`;
  return row;
}

const sites = {
  app() {
    $("#root").innerHTML = `<h1>Birds</h1><p>Look up any finch, heron or owl of our coasts.</p>
      <div><input type="search" placeholder="Search birds"><button id="go">Search</button></div>
      <ul id="results"></ul><button id="more" hidden>Show more</button>`;
    let text, page;
    const load = async () => {
      const paging = page > 1 ? `&page=${page}` : "";
      const answer = await (await fetch(`/api/birds?text=${encodeURIComponent(text)}${paging}`)).json();
      answer.data.forEach(addRow);
      $("#more").hidden = $("#results").children.length >= answer.meta.total;
      page += 1;
    };
    $("#go").onclick = () => {
      [text, page] = [$("input").value, 1];
      $("#results").replaceChildren();
      load();
    };
    $("#more").onclick = load;
  },

  feed() {
    let text, after;
    const load = async (cursor) => {
      after = null;
      const body = JSON.stringify({ query: { text }, after: cursor });
      const headers = { "Content-Type": "application/json" };
      const answer = await (await fetch("/api/search", { method: "POST", headers, body })).json();
      answer.hits.forEach((hit) => addRow(hit.bird));
      after = answer.cursor;
    };
    $("form").onsubmit = (event) => {
      event.preventDefault();
      text = $("input").value;
      $("#results").replaceChildren();
      load(null);
    };
    addEventListener("scroll", () => {
      if (after && scrollY + innerHeight > document.body.scrollHeight - 50) load(after);
    });
  },

  async index() {
    if (!wanted) return;
    const index = await (await fetch("/index.json")).json();
    const words = wanted.toLowerCase().split(" ");
    for (const [id, [name, known]] of Object.entries(index)) {
      if (!words.every((word) => known.includes(word))) continue;
      const row = addRow({ id, name, about: "" });
      fetch(`/bird/${id}`).then(async (answer) => {
        row.lastChild.textContent = (await answer.text()).match(/<p>(.*)<\/p>/)[1];
      });
      await new Promise((resume) => setTimeout(resume, 5));
    }
  },

  typed() {
    const worker = new Worker("/worker.js");
    worker.onmessage = ({ data }) => {
      $("#results").replaceChildren();
      data.forEach(addRow);
    };
    $("button").onclick = () => {
      $("#dialog").innerHTML = '<form><input type="search" aria-label="Search"></form>';
    };
    $("#dialog").onsubmit = (event) => event.preventDefault();
    $("#dialog").onkeyup = ({ key, target }) => {
      if (key === "Enter") $("#results a")?.click();
      else if (target.value) worker.postMessage(target.value);
    };
  },

  more() {
    $("#more")?.addEventListener("click", async () => {
      const from = $("#results").children.length;
      const rows = await (await fetch(`/rows?q=${encodeURIComponent(wanted)}&from=${from}`)).text();
      $("#results").insertAdjacentHTML("beforeend", rows);
      if ($("#results").children.length < from + 10) $("#more").remove();
    });
  },
};
sites[document.body.dataset.kind]();
