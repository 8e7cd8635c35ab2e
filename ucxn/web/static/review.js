// Reviewing by keyboard. The next candidate is asked for only when the server has the last verdict on its disk.
{
  const KEYS = { a: "accept", y: "accept", r: "reject", n: "reject", s: "skip" };
  const made = []; // this tab's decisions, for undoing
  let candidate;
  let isBusy = false;

  // A key that comes while the next candidate is on its way would judge a sentence that nobody has seen.
  const oneAtATime = (action) => async (...values) => {
    if (isBusy) return;
    $("#review-tab").ariaBusy = isBusy = true;
    await action(...values);
    $("#review-tab").ariaBusy = isBusy = false;
  };

  function standing({ hits, accepted, rejected, skipped, precision }) {
    const tally = `${accepted} accepted, ${rejected} rejected and ${skipped} without a verdict, of ${hits.toLocaleString("en")} hits`;
    if (!precision) return tally;
    const [value, low, high] = precision.map((share) => `${(100 * share).toFixed(1)}%`);
    return `Precision ${value} (95% interval ${low} to ${high}): ${tally}`;
  }

  async function showNext() {
    const only = $("#family").value;
    const answer = await ask("standing", { only });
    showProblems("review", answer);
    candidate = answer.candidate;
    $("#standing").textContent = answer.error ? "" : standing(answer);
    $("#candidate").replaceChildren(candidate ? fragment(candidate.html) : answer.error ? "" : "No hit is left to review.");
    $("#rule").textContent = candidate?.rule ? `Found by ${candidate.rule}` : "";
    $("#undo").disabled = !made.length;
    centreTrees($("#candidate"));
    if (only !== $("#family").value) await showNext();
  }

  const decide = oneAtATime(async (verdict) => {
    if (!candidate) return;
    const decision = { key: candidate.key, verdict, note: $("#note").value, only: $("#family").value };
    const answer = await ask("decide", decision);
    if (answer.error) return showProblems("review", answer);
    if (answer.isNew) made.push(decision);
    $("#note").value = "";
    await showNext();
  });

  const undo = oneAtATime(async () => {
    if (!made.length) return;
    const answer = await ask("undo", made.at(-1));
    if (answer.error) return showProblems("review", answer);
    ({ note: $("#note").value, only: $("#family").value } = made.pop());
    await showNext();
  });

  for (const button of document.querySelectorAll("[data-verdict]")) {
    button.addEventListener("click", () => decide(button.dataset.verdict));
  }
  $("#undo").addEventListener("click", undo);
  $("#family").addEventListener("change", (event) => {
    event.target.blur(); // or the next key would choose another
    sessionStorage.family = event.target.value;
    oneAtATime(showNext)();
  });
  addEventListener("keydown", (event) => {
    if (currentTab() !== "review" || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const key = event.key.toLowerCase();
    if (event.target.matches("input, select")) {
      if (event.target.id === "note" && ["enter", "escape"].includes(key) && !event.isComposing) event.target.blur();
    } else if (Object.hasOwn(KEYS, key)) decide(KEYS[key]);
    else if (key === "u") undo();
    else if (key === "t") {
      event.preventDefault();
      $("#note").focus();
    }
  });

  onOpening.review = oneAtATime(async () => {
    $("#standing").textContent = "Drawing the random order…";
    const answer = await ask("families");
    if (answer.error) return showProblems("review", answer);
    const option = (name) => element("option", { selected: name === sessionStorage.family }, name);
    $("#family").replaceChildren(...answer.families.map(option));
    await showNext();
  });
}
