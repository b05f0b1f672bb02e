// Keeps the page up with the game. The server sends finished, escaped HTML for each part.
"use strict";
const $ = (id) => document.getElementById(id);
const SILENCE_MS = 25000, RETRY_MS = 1000, TYPING_MS = 200, TRIES = 8;
const shown = new Map();

// Old lines stay put, so that a screen reader says only the new ones.
function retell(story, html) {
  const draft = document.createElement("template");
  draft.innerHTML = html;
  const fresh = [...draft.content.children], old = [...story.children];
  const text = (node) => (node.said ??= node.outerHTML);
  let from = 0;
  const kept = fresh.map((node) => {
    const at = old.findIndex((one, place) => place >= from && text(one) === text(node));
    if (at < 0) return node;
    from = at + 1;
    return old[at];
  });
  old.filter((node) => !kept.includes(node)).forEach((node) => node.remove());
  kept.forEach((node, place) => {
    if (node.isConnected) return;
    text(node);
    story.insertBefore(node, story.children[place] ?? null);
    node.classList.add("new");
  });
}

function show(parts) {
  for (const [id, html] of Object.entries(parts)) {
    const part = $(id);
    if (shown.get(id) === html || (id === "box" && html && $("line"))) continue;
    shown.set(id, html);
    const focused = part.contains(document.activeElement);
    if (id === "story") retell(part, html); else part.innerHTML = html;
    if (focused && id !== "story") ($("line") ?? part.querySelector("summary"))?.focus();
  }
}

let source, watchdog;
function connect() {
  source?.close();
  const again = (wait) => { clearTimeout(watchdog); watchdog = setTimeout(connect, wait); };
  again(SILENCE_MS);
  source = new EventSource("events");
  source.onmessage = (event) => {
    $("link").textContent = "";
    again(SILENCE_MS);
    show(JSON.parse(event.data));
  };
  source.onerror = async () => {
    source.close();
    again(RETRY_MS * 2);
    const why = await fetch("events?why").catch(() => null);
    if (why?.ok) return connect();
    $("link").textContent = why ? await why.text() : "The game cannot be reached. Trying again…";
  };
}
document.addEventListener("visibilitychange", () => document.hidden ? source.close() : connect());
addEventListener("online", connect);
connect();

const post = (path, fields) =>
  fetch(path, {
    method: "POST", body: new URLSearchParams(fields), headers: { Accept: "application/json" },
    signal: AbortSignal.timeout?.(10000),
  });

function complain(text) {
  shown.delete("answer");
  $("answer").replaceChildren(Object.assign(document.createElement("p"), { className: "bad", textContent: text }));
}

// A line keeps its id until it is answered, so sending it again cannot play it twice.
let sending = false, unanswered = null;
$("desk").addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = event.submitter, box = $("line"), typed = !button?.name;
  const fields = typed ? { line: box.value } : { [button.name]: button.value };
  if (sending || (typed && !fields.line.trim())) return;
  const said = JSON.stringify(fields);
  if (unanswered?.said !== said) unanswered = { said, id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
  sending = true;
  try {
    for (let tries = 1; ; tries++) {
      const reply = await post(button?.getAttribute("formaction") ?? "say", { ...fields, id: unanswered.id }).catch(() => null);
      if (reply && !reply.ok) return complain(await reply.text());
      if (reply) {
        const { answer, refused } = await reply.json();
        unanswered = null;
        shown.delete("answer");
        show({ answer });
        if (typed && !refused && box.value === fields.line) { box.value = ""; hint({ reading: "", completions: [] }); }
        return;
      }
      complain(tries < TRIES ? "No answer yet. Trying again…" : "That was not answered. Send it again; it will not play twice.");
      if (tries === TRIES) return;
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  } finally {
    sending = false;
  }
});

function hint({ reading, completions }) {
  $("preview").textContent = reading;
  $("completions").replaceChildren(...completions.map(([text, replaced]) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: text });
    button.onclick = () => {
      const box = $("line");
      box.value = [...box.value].slice(0, -replaced).join("") + text + " ";
      box.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    return button;
  }));
}

let typing;
$("desk").addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(async () => {
    const line = target.value, reply = await post("preview", { line }).catch(() => null);
    const found = reply?.ok && (await reply.json());
    if (found && line === $("line")?.value) hint(found);
  }, TYPING_MS);
});
