// The editor: hits as you type, problems on their lines, explanations, and examples.
{
  const PAUSE = 40; // milliseconds without a key
  const FIRST_HITS = 20;
  const MOST_HITS = 500;
  const editor = $("#editor");
  const canSave = Boolean(document.body.dataset.canSave);
  let loaded; // the text as it is on the disk
  let limit = FIRST_HITS;
  let running;
  let timer;

  function markLines(problems) {
    const kindOf = (line) => problems.find((problem) => problem.line === line)?.kind ?? "";
    const lines = editor.value.split("\n").map((_, n) => element("div", { className: kindOf(n + 1) }, n + 1));
    $("#lines").replaceChildren(...lines);
    if (canSave) $("#save").disabled = editor.value === loaded;
  }

  async function* answers(response) {
    let rest = "";
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let part; !(part = await reader.read()).done; ) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop();
      if (lines.length) yield lines.map((line) => JSON.parse(line));
    }
  }

  function actionButton(label, action) {
    return element("button", { onclick: (event) => action(event.target) }, label);
  }

  function withActions({ html, where }, ...more) {
    const hit = fragment(html);
    const keep = (nearMiss) => async (button) => {
      const answer = await ask("keep", { text: editor.value, where, nearMiss });
      showProblems("write", answer);
      if (!answer.error) button.parentElement.replaceChildren(element("span", { role: "status" }, answer.message));
    };
    const keeping = canSave ? [actionButton("Keep as example", keep(false)), actionButton("Keep as near miss", keep(true))] : [];
    hit.querySelector("header").prepend(element("span", { className: "actions" }, ...keeping, ...more));
    return hit;
  }

  async function search() {
    running?.abort();
    const { signal } = (running = new AbortController());
    const list = $("#hits");
    let shown = 0;
    let last = {};
    list.classList.add("stale");
    $("#total").textContent = "Searching…";
    try {
      for await (const batch of answers(await post("search", { text: editor.value, limit }, signal))) {
        const hits = batch.filter((answer) => answer.html);
        if (hits.length && !shown) list.replaceChildren();
        if (hits.length) list.classList.remove("stale");
        const added = element("div", {}, ...hits.map((hit) => withActions(hit)));
        list.append(added);
        centreTrees(added);
        shown += hits.length;
        last = batch.at(-1);
      }
    } catch (error) {
      if (signal.aborted) return;
      last = failure(error);
    }
    markLines(showProblems("write", last));
    // While a pattern is half typed, the last hits stay, dimmed.
    if (!shown && !last.error) list.replaceChildren();
    const total = `${last.total?.toLocaleString("en")} hit${last.total === 1 ? "" : "s"}`;
    $("#total").textContent = last.error ? "Stopped" : shown < last.total ? `${shown} of ${total}` : total;
    $("#more").hidden = !(shown < last.total && limit < MOST_HITS);
  }

  async function explain() {
    const answer = await ask("explain", { text: editor.value, where: $("#sentence").value });
    const close = actionButton("Close", () => $("#explanation").replaceChildren());
    const parts = answer.error ? [] : [withActions(answer, close)];
    const warnings = (answer.warnings ?? []).map(({ message }) => element("pre", { className: "warning" }, message));
    $("#explanation").replaceChildren(...parts, ...warnings, element("pre", {}, answer.error?.message ?? answer.reasons));
    centreTrees($("#explanation"));
  }

  async function save() {
    const text = editor.value;
    const answer = await ask("save", { text, loaded });
    if (!answer.error) loaded = text;
    $("#save").disabled = editor.value === loaded;
    if (answer.error) showProblems("write", answer);
  }

  editor.addEventListener("input", () => {
    limit = FIRST_HITS;
    markLines([]);
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE);
  });
  editor.addEventListener("scroll", () => ($("#lines").style.top = `${-editor.scrollTop}px`));
  $("#more").addEventListener("click", () => {
    limit = Math.min(limit * 3, MOST_HITS);
    search();
  });
  $("#why").addEventListener("submit", (event) => {
    event.preventDefault();
    explain();
    scrollTo(0, 0);
  });
  if (canSave) {
    $("#save").addEventListener("click", save);
    addEventListener("beforeunload", (event) => loaded !== undefined && editor.value !== loaded && event.preventDefault());
    editor.addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      save();
    });
  }

  onOpening.write = async () => {
    if (loaded !== undefined) return;
    const answer = await ask("load");
    if (answer.error) return showProblems("write", answer);
    editor.value = loaded = answer.text;
    markLines([]);
    search();
  };
}
