// The report's heat map, with the saved patterns and decisions.
{
  const settings = () => Object.fromEntries(new FormData($("#settings")));
  let shown;

  onOpening.counts = async () => {
    const asked = (shown = settings());
    $("#table").replaceChildren("Counting…");
    const answer = await ask("counts", asked);
    if (asked !== shown) return;
    showProblems("counts", answer);
    $("#table").replaceChildren(fragment(answer.html ?? ""));
  };

  $("#settings").addEventListener("change", onOpening.counts);
  activateCounts($("#table"), async (row, column) => {
    const answer = await ask("examples", { ...shown, row, column });
    return answer.error?.message ?? fragment(answer.html);
  });
}
