// Runs in every page before the page's own scripts. It closes the ways out that are not
// requests, tells when the page has come to rest, and reads and works the page for us.
(() => {
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
    delete window[name];
  }
  window.open = (address) => {
    if (address) location.assign(address);
    return null;
  };

  const LONGEST_AWAITED_TIMER = 2000;
  const awaited = new Set(); // timers, requests and web workers
  for (const [start, stop] of [["setTimeout", "clearTimeout"], ["setInterval", "clearInterval"]]) {
    const [nativeStart, nativeStop] = [window[start].bind(window), window[stop].bind(window)];
    window[start] = (action, delay, ...rest) => {
      if (typeof action !== "function" || delay > LONGEST_AWAITED_TIMER) {
        return nativeStart(action, delay, ...rest);
      }
      const id = nativeStart(() => {
        if (start === "setTimeout") awaited.delete(id);
        action.apply(window, rest);
      }, delay);
      awaited.add(id);
      return id;
    };
    window[stop] = (id) => {
      awaited.delete(id);
      nativeStop(id);
    };
  }

  // Only text not shown before is news, so clocks, spinners and carousels soon stop counting.
  const shown = new Set();
  const observer = new MutationObserver((changes) => {
    for (const change of changes) {
      for (const node of change.type === "childList" ? change.addedNodes : [change.target]) {
        shown.add(node.textContent.slice(0, 200).replace(/\d+/g, ""));
      }
    }
  });
  const watched = { childList: true, subtree: true, characterData: true };
  observer.observe(document, watched);
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, { ...options, mode: "open" });
    observer.observe(root, watched);
    return root;
  };

  // A page may fetch every hit again for each query, so the cache is asked for many at once.
  const nativeFetch = window.fetch.bind(window);
  const wanted = [];
  let isAsking = false;
  const askCache = async () => {
    isAsking = true;
    while (wanted.length) {
      const batch = wanted.splice(0);
      const kept = await window.__deepwebCache(batch.map(([url]) => url)).catch(() => []);
      batch.forEach(([, give], index) => give(kept[index]));
    }
    isAsking = false;
  };
  const fetchOrRecall = async (target, options) => {
    const isPlain = typeof target === "string" && !options && URL.canParse(target, document.baseURI);
    const url = isPlain && new URL(target, document.baseURI).href;
    if (!url || !url.startsWith(`${location.origin}/`)) return nativeFetch(target, options);
    const kept = await new Promise((give) => {
      wanted.push([url, give]);
      if (!isAsking) askCache();
    });
    if (!kept) return nativeFetch(url);
    const [headers, text] = [kept[0], atob(kept[1])];
    const body = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    return Object.defineProperty(new Response(body, { headers }), "url", { value: url });
  };

  // On a busy machine a request may take a while to reach us, so the page says that it waits.
  const nativeSend = XMLHttpRequest.prototype.send;
  window.fetch = (...given) => {
    const answer = fetchOrRecall(...given);
    const done = () => awaited.delete(answer);
    awaited.add(answer);
    answer.then(done, done);
    return answer;
  };
  XMLHttpRequest.prototype.send = function (body) {
    awaited.add(this);
    this.addEventListener("loadend", () => awaited.delete(this));
    return nativeSend.call(this, body);
  };

  // A web worker's first answers are news too, since the page may be waiting for its index.
  const MOST_AWAITED_MESSAGES = 20;
  let messages = 0;
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      setTimeout(() => {}, 300); // an awaited timer, while it loads
      this.addEventListener("message", () => {
        awaited.delete(this);
        messages = Math.min(messages + 1, MOST_AWAITED_MESSAGES);
      });
    }

    postMessage(...given) {
      awaited.add(this);
      super.postMessage(...given);
    }
  };

  const EMPTY = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
  const LEFT_OUT = new Set(["noscript", "template", "style"]);
  const CONTROLS = new Set(["input", "select", "textarea"]);
  const BUTTONS = "button, input[type=button], input[type=submit], input[type=image], [role=button]";
  const ESCAPES = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };
  const escaped = (text) => text.replace(/[&<"]/g, (character) => ESCAPES[character]);
  let elements = new Map(); // by tag, in the order of the last snapshot

  const childrenOf = (node) => {
    const assigned = node.localName === "slot" ? node.assignedNodes() : [];
    return assigned.length ? assigned : [...(node.shadowRoot || node).childNodes];
  };

  // Scripts need no <form>, so the part of the page around a box and its button stands in for one.
  const looseForms = (root) => {
    const holders = new Set();
    for (const box of root.querySelectorAll("input")) {
      if (box.form || !["text", "search"].includes(box.type)) continue;
      let holder = box;
      for (let up = box.parentElement, level = 0; up && level < 4; up = up.parentElement, level++) {
        if (up.querySelector("form")) break;
        if (up.querySelector(BUTTONS)) {
          holder = up;
          break;
        }
      }
      holders.add(holder);
    }
    return holders;
  };

  const snapshot = () => {
    elements = new Map();
    const parts = [];
    const holders = looseForms(document);
    const note = (tag, element) => {
      if (!elements.has(tag)) elements.set(tag, []);
      return elements.get(tag).push(element);
    };
    let openForm = null;
    const waiting = [document.documentElement];
    while (waiting.length) {
      const node = waiting.pop();
      if (typeof node === "function") node();
      else if (node.nodeType === Node.TEXT_NODE) parts.push(escaped(node.data));
      if (node.nodeType !== Node.ELEMENT_NODE) continue;
      const tag = (node instanceof HTMLFormElement ? "form" : node.localName).toLowerCase();
      if (LEFT_OUT.has(tag)) continue;
      if (node.shadowRoot) looseForms(node.shadowRoot).forEach((holder) => holders.add(holder));
      const standsIn = !openForm && holders.has(node);
      if (standsIn || tag === "form") {
        openForm = { unnamed: 0 };
        waiting.push(() => (openForm = null));
      }
      const wraps = standsIn && tag !== "body";
      const openStandIn = () => {
        note("form", node);
        parts.push('<form action="javascript:">');
        waiting.push(() => parts.push("</form>"));
      };
      if (wraps) openStandIn();
      note(tag, node);
      parts.push(`<${tag}`);
      // With no action, a form on a page that scripts drew is theirs to send.
      const isScripted = tag === "form" && /^#?$/.test(node.getAttribute("action") || "");
      if (isScripted) parts.push(' action="javascript:"');
      for (const { name, value } of node.attributes) {
        if (/^[\w:.-]+$/.test(name)) parts.push(` ${name}="${escaped(value)}"`);
      }
      if (openForm && CONTROLS.has(tag) && !node.name && !node.matches(BUTTONS)) {
        parts.push(` name="field${++openForm.unnamed}"`);
      }
      parts.push(">");
      if (EMPTY.has(tag)) continue;
      waiting.push(() => parts.push(`</${tag}>`));
      if (standsIn && !wraps) openStandIn();
      if (tag === "script") parts.push(/json/.test(node.type) ? node.text.replace(/<\//g, "<\\/") : "");
      else if (tag !== "iframe") childrenOf(node).reverse().forEach((child) => waiting.push(child));
    }
    return parts.join("");
  };

  const at = ([tag, index]) => elements.get(tag)[index];

  const fill = (place, texts) => {
    const control = at(place);
    if (["checkbox", "radio"].includes(control.type)) {
      if (control.checked !== texts.includes(control.value)) control.click();
      return;
    }
    if (control.options) {
      for (const option of control.options) option.selected = texts.includes(option.value);
    } else {
      if (control.value === (texts[0] ?? "")) return;
      control.focus();
      // Frameworks watch the element's own `value`, and see a change only past it.
      const { set } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), "value");
      set.call(control, texts[0] ?? "");
    }
    const rising = { bubbles: true, composed: true };
    control.dispatchEvent(new Event("input", rising));
    // Older scripts search as each key is let go.
    control.dispatchEvent(new KeyboardEvent("keyup", { ...rising, key: control.value.slice(-1) }));
    control.dispatchEvent(new Event("change", rising));
  };

  const press = (place) => {
    const element = at(place);
    for (const opener of [element.closest("a"), element.form]) opener?.removeAttribute("target");
    if (element instanceof HTMLFormElement) return HTMLFormElement.prototype.requestSubmit.call(element);
    for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      element.dispatchEvent(new MouseEvent(kind, { bubbles: true, cancelable: true, composed: true }));
    }
  };

  const scrollToEnd = () => {
    for (const element of document.querySelectorAll("*")) {
      if (element.scrollHeight > element.clientHeight + 1) element.scrollTop = element.scrollHeight;
    }
    // A page that is too short to scroll still listens for it.
    document.dispatchEvent(new Event("scroll", { bubbles: true }));
  };

  let mostElements = 0;
  const activity = () => {
    mostElements = Math.max(mostElements, document.getElementsByTagName("*").length);
    const isWaiting = awaited.size > 0 || document.readyState !== "complete";
    return [`${performance.timeOrigin} ${shown.size} ${mostElements} ${messages}`, isWaiting];
  };

  window.__deepweb = {
    snapshot,
    charset: () => document.characterSet,
    fill,
    press,
    focus: (place) => at(place).focus(),
    scrollToEnd,
    isUsable: (place) => at(place).checkVisibility() && !at(place).disabled,
    activity,
  };
})();
