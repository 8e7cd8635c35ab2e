// What the three tabs share. HTML comes only from the server's templates, which escape the corpus.
const $ = (selector) => document.querySelector(selector);
const token = new URLSearchParams(location.search).get("token");
const onOpening = {}; // for each tab, what to do when it is shown
const GONE = "The server does not answer, so this was not saved or done. Start it again, and open its new address.";

async function post(name, body, signal) {
  const headers = { "Content-Type": "application/json", "X-Token": token };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error(response.status === 403 ? GONE : `The server failed: ${response.statusText}`);
  return response;
}

function failure(error) {
  return { error: { message: error instanceof TypeError ? GONE : error.message } };
}

async function ask(name, body = {}) {
  return post(name, body).then((response) => response.json()).catch(failure);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fragment(html) {
  return element("template", { innerHTML: html }).content;
}

// Shows an answer's error and warnings in a tab, and gives them with their kinds.
function showProblems(tab, { error, warnings = [] }) {
  const problems = warnings.map((warning) => ({ ...warning, kind: "warning" }));
  if (error) problems.unshift({ ...error, kind: "error" });
  const boxes = problems.map(({ kind, message }) => element("pre", { className: kind }, message));
  $(`#${tab}-tab .problems`).replaceChildren(...boxes);
  return problems;
}

function currentTab() {
  return Object.keys(onOpening).find((name) => `#${name}` === location.hash) ?? "write";
}

function openTab() {
  for (const name of Object.keys(onOpening)) {
    $(`#${name}-tab`).hidden = name !== currentTab();
    $(`nav a[href="#${name}"]`).ariaCurrent = name === currentTab() ? "page" : null;
  }
  onOpening[currentTab()]();
}

addEventListener("hashchange", openTab);
addEventListener("DOMContentLoaded", openTab);
