// Opens forms in place, sends them without leaving the page, adds the keys, and sorts tables. Every page works without it.
"use strict";

const { dataset: calendar } = document.body;
const main = /** @type {HTMLElement} */ (document.getElementById("main"));
const toast = /** @type {HTMLElement} */ (document.getElementById("toast"));
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const POLL_MS = 700;
/** @type {string | null} The key of the row that Undo returns to. */
let actedOn = null;

/**
 * @param {string} selector
 * @param {ParentNode | null | undefined} within
 * @returns {HTMLElement[]}
 */
const all = (selector, within = document) => [.../** @type {NodeListOf<HTMLElement>} */ (within?.querySelectorAll(selector) ?? [])];
/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);
const isBusy = () => main.ariaBusy === "true";
/** @param {string} html */
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Talking to the server

/**
 * @param {string | null | undefined} text
 * @param {boolean} stays A fault does, until the next action or Escape.
 */
function tell(text, stays = true) {
  const box = Object.assign(document.createElement("div"), { className: "toast" });
  box.append(Object.assign(document.createElement("p"), { textContent: text, className: stays ? "stays" : "" }));
  // An Undo that has failed can be tried again.
  box.append(...all("[data-sent]", toast));
  toast.replaceChildren(box);
}

/**
 * One thing at a time, so that a second click or key cannot act on a page that is about to change.
 * @param {() => Promise<void>} work
 */
async function busy(work) {
  if (isBusy()) return;
  main.ariaBusy = "true";
  try {
    await work();
  } catch {
    tell(toast.dataset.offline);
  } finally {
    main.ariaBusy = null;
  }
}

/** @param {HTMLElement} row */
const rowKey = (row) => `${row.closest("section")?.id} ${row.dataset.id}`;

/**
 * Shows a newer copy of the page. The row that was acted on, or else the one that takes its place, keeps the focus and stays
 * where it was on the screen.
 * @param {Document} page
 * @param {HTMLElement | null} row
 */
function redraw(page, row) {
  const unfolded = all(".row:has(> details[open])").map(rowKey);
  const rows = all(".row");
  const place = row ? rows.indexOf(row) : rows.length;
  const beside = [...rows.slice(place), ...rows.slice(0, place).reverse()].filter((other) => other.closest("section") === row?.closest("section"));
  const wanted = [...beside, ...rows.slice(place)].map(rowKey);
  const top = row?.getBoundingClientRect().top ?? 0;

  main.replaceChildren(...(page.getElementById("main")?.childNodes ?? []));
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  const [bar] = all(".bar");
  if (!bar.contains(document.activeElement)) bar.replaceWith(all(".bar", page)[0]);
  const now = new Map(all(".row").map((other) => [rowKey(other), other]));
  unfolded.forEach((key) => now.get(key)?.querySelector("details")?.setAttribute("open", ""));
  enhance(main);
  const heir = wanted.map((key) => now.get(key)).find(Boolean);
  if (heir) {
    heir.focus({ preventScroll: true });
    scrollBy(0, heir.getBoundingClientRect().top - top);
  }
}

/** @param {HTMLElement} panel */
function focusOn(panel) {
  enhance(panel);
  const [first = all("button", panel)[0]] = all("[autofocus]", panel);
  first?.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

function closePanel() {
  const [opener] = all("[data-form][aria-expanded]");
  if (!opener) return false;
  all(".panel").forEach((panel) => panel.remove());
  opener.ariaExpanded = null;
  (around(opener, ".row") ?? opener).focus({ preventScroll: true });
  return true;
}

/** @param {HTMLAnchorElement} opener */
async function openPanel(opener) {
  const page = parse(await (await fetch(opener.href)).text());
  const [panel] = all(".panel", page);
  if (!panel) return tell(page.getElementById("cause")?.textContent);
  closePanel();
  const host = around(opener, ".row, li");
  if (host) host.append(panel);
  else around(opener, ".top")?.after(panel);
  opener.ariaExpanded = "true";
  focusOn(panel);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const body = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)]));
  const isUndo = toast.contains(form);
  if (isUndo) form.dataset.sent = "";
  const response = await fetch(address, { method: "POST", body });
  const text = await response.text();
  const page = parse(text);
  const [panel] = all(".panel", page);
  if (panel && form.matches(".panel")) {
    form.replaceWith(panel);
    return focusOn(panel);
  }
  if (!response.ok) return tell(page.getElementById("cause")?.textContent ?? text);
  if (form.id === "propose") return showProposals(page);

  const arrived = new URL(response.url);
  arrived.searchParams.delete("done");
  const row = around(form, ".row");
  actedOn = isUndo ? actedOn : row && rowKey(row);
  redraw(page, row);
  toast.replaceChildren(...(page.getElementById("toast")?.childNodes ?? []));
  if (isUndo) all(".row").find((other) => rowKey(other) === actedOn)?.focus();
  if (arrived.pathname !== location.pathname) {
    history.pushState(null, "", arrived);
    scrollTo(0, 0);
  }
}

/**
 * Takes only the proposals from a newer copy of the settings, so that what was typed and ticked stays.
 * @param {Document} page
 */
function showProposals(page) {
  const ticked = all("#proposals :checked").map((box) => box.getAttribute("value"));
  all("#proposals")[0].replaceChildren(...all("#proposals > *", page));
  const boxes = all("[name=accept]");
  boxes.forEach((box) => Object.assign(box, { checked: ticked.includes(box.getAttribute("value")) }));
  boxes[0]?.focus();
}

async function refresh() {
  const response = await fetch(location.href);
  const page = parse(await response.text());
  const isTyping = all(".panel").length > 0;
  if (response.ok && !isTyping) redraw(page, around(document.activeElement, ".row"));
}

/** @param {HTMLFormElement} form */
function upload(form) {
  const data = new FormData(form);
  const size = [...data.values()].reduce((sum, value) => sum + (value instanceof File ? value.size : 0), 0);
  if (size > Number(form.dataset.largest)) return tell(form.dataset.tooLarge);
  const bar = /** @type {HTMLProgressElement} */ (form.querySelector("progress"));
  bar.hidden = false;
  busy(async () => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    await new Promise((onload, onerror) => {
      Object.assign(request, { onload, onerror }).open("POST", "/import");
      request.send(data);
    });
    redraw(parse(request.responseText), null);
  });
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const method = event.submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
  if (method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  if ("largest" in form.dataset) upload(form);
  else busy(() => send(form, event.submitter));
});

document.addEventListener("click", (event) => {
  const control = around(event.target, "main button, main a, #toast button");
  // The second half of a double click lands on whatever has slid under the pointer.
  if (control && (event.detail > 1 || isBusy())) return event.preventDefault();
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (control instanceof HTMLAnchorElement && "form" in control.dataset) {
    event.preventDefault();
    if (control.ariaExpanded) closePanel();
    else busy(() => openPanel(control));
  } else if ("cancel" in control.dataset && closePanel()) {
    event.preventDefault();
  } else if ("copy" in control.dataset) {
    copy(control);
  }
});

/** @param {HTMLElement} button */
function copy(button) {
  const field = /** @type {HTMLTextAreaElement} */ (all("textarea", around(button, ".panel"))[0]);
  field.select();
  // Only a page on this machine or under TLS has `navigator.clipboard`.
  const isCopied = document.execCommand("copy");
  if (isCopied && closePanel()) tell(button.dataset.copy, false);
}

for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    const field = around(event.target, ".drop")?.querySelector("input");
    if (!field || !(event instanceof DragEvent)) return;
    event.preventDefault();
    if (name === "drop") field.files = event.dataTransfer?.files ?? null;
  });
}

// Another tab, or a pass, may have changed the record meanwhile.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !isBusy() && all(".row > .actions").length) refresh().catch(() => {});
});
addEventListener("popstate", () => location.hash || location.reload());

// Keys

/** @param {number} step */
function moveFocus(step) {
  const rows = all(".row");
  const row = around(document.activeElement, ".row");
  const next = row ? rows[rows.indexOf(row) + step] : (rows.find((other) => other.getBoundingClientRect().top >= 0) ?? rows.at(-1));
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** @param {KeyboardEvent} event */
function keyOf(event) {
  const isOtherAlphabet = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key) && event.code.startsWith("Key");
  return isOtherAlphabet ? event.code.slice(3).toLowerCase() : event.key;
}

document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (key === "Escape" && !closePanel()) {
    toast.replaceChildren();
    around(event.target, "input")?.blur();
  }
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) all(".primary", around(event.target, "form"))[0]?.click();
  if (event.ctrlKey || event.metaKey || event.altKey || around(event.target, "input, select, textarea, .panel")) return;
  if (key === "j" || key === "k") return moveFocus(key === "j" ? 1 : -1);

  const isOnRow = event.target instanceof Element && event.target.matches(".row");
  const wanted = isOnRow && key === "Enter" ? "o" : key;
  const hasKey = (/** @type {HTMLElement} */ control) => control.dataset.press === wanted && (wanted !== " " || isOnRow);
  const row = around(event.target, ".row") ?? all(".record .row")[0];
  const control = all("[data-press]", row ?? null).find(hasKey) ?? all("[data-press]:not(.row *)").find(hasKey);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  if (control instanceof HTMLInputElement) control.focus();
  else control.click();
});

// Tables and forms

const months = (calendar.months ?? "").split(",");

/**
 * A day such as "8 May" sorts by the calendar, and "€3,200" by its value.
 * @param {HTMLTableCellElement} cell
 */
function sortKey(cell) {
  const text = cell.querySelector("time")?.dateTime ?? cell.textContent ?? "";
  const [whole, day, name, year = calendar.today?.slice(0, 4)] = /^(?:\p{L}+\.?,? )?(\d\d?) (\p{L}+\.?)(?: (\d{4}))?/u.exec(text) ?? [];
  const month = months.indexOf(name ?? "");
  if (month >= 0) return `${year}-${month + 1}-${day}${text.slice(whole?.length)}`;
  return text.replace(/(?<=\d)[,.\s](?=\d{3}\b)/g, "");
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  all("th", table).forEach((other) => (other.ariaSort = null));
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  /** @param {HTMLTableRowElement} row */
  const key = (row) => sortKey(row.cells[heading.cellIndex]);
  for (const body of table.tBodies) {
    // Empty cells go last either way.
    body.append(...[...body.rows].sort((a, b) => Number(!key(a)) - Number(!key(b)) || direction * collator.compare(key(a), key(b))));
  }
}

/**
 * Offers only the chosen project's items, and keeps a period from ending before it starts.
 * @param {HTMLFormElement} form
 */
function constrain(form) {
  const [project, since, until] = ["project", "since", "until"].map((name) => /** @type {HTMLInputElement | null} */ (form.querySelector(`[name=${name}]`)));
  for (const group of form.querySelectorAll("optgroup")) {
    group.hidden = Boolean(project?.value) && group.dataset.project !== project?.value;
    if (group.hidden && group.querySelector(":checked")) /** @type {HTMLSelectElement} */ (group.parentElement).value = "";
  }
  if (since && until) until.min = since.value;
}
document.addEventListener("change", (event) => {
  const form = around(event.target, "form");
  if (form instanceof HTMLFormElement) constrain(form);
  if (form instanceof HTMLFormElement && form.id === "scope") {
    // The downloads are of the review that is on the page, which is no longer the one that is asked for.
    all("#send").forEach((downloads) => (downloads.hidden = true));
    if (event.target instanceof HTMLSelectElement) form.requestSubmit();
  }
  // A review's summary repeats some of its lines, and they are left out together.
  const box = event.target;
  if (box instanceof HTMLInputElement && box.name === "drop") all(`[name=drop][value="${box.value}"]`).forEach((twin) => Object.assign(twin, { checked: box.checked }));
});

/** @param {HTMLElement} part What has just come from the server. */
function enhance(part) {
  for (const table of part.querySelectorAll("article table")) {
    for (const heading of table.querySelectorAll("th")) {
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      button.addEventListener("click", () => sortBy(/** @type {HTMLTableElement} */ (table), heading));
      heading.append(button);
    }
  }
  (part instanceof HTMLFormElement ? [part] : part.querySelectorAll("form")).forEach(constrain);
  all("[data-zone]", part).forEach((field) => field.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone));
  all("#zones", part)[0]?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
  if (all("[data-poll]", part).length) setTimeout(() => refresh().catch(() => tell(toast.dataset.offline)), POLL_MS);
}

enhance(main);
all(".message[aria-current]")[0]?.scrollIntoView({ block: "start" });
