// Draws each chart when it comes near the screen. Browsers allow only a few WebGL contexts, so a
// 3D chart gives its own back when it leaves.
const shared = JSON.parse(document.getElementById("shared").textContent);
const columns = Object.assign({}, ...shared.clouds);
const config = { displayModeBar: false, responsive: true, scrollZoom: false, showTips: false };

// A scatter's trace names columns of the sample and a group in it.
function withPoints({ pick, ...trace }) {
  for (const [attribute, column] of Object.entries(pick?.columns ?? {})) {
    trace[attribute] = columns[column].filter(
      (_, row) => row < pick.most && columns[pick.by][row] === pick.group,
    );
  }
  return trace;
}

function legendEntry({ label, colour }) {
  const entry = document.createElement("span");
  const swatch = document.createElement("i");
  entry.className = "key";
  swatch.style.background = colour;
  entry.append(swatch, label);
  return entry;
}

function erase(card) {
  const plot = card.querySelector(".plot");
  const canvases = [...plot.querySelectorAll(".gl-container canvas")];
  Plotly.purge(plot);
  for (const canvas of canvases) {
    canvas.getContext("webgl")?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  delete card.dataset.drawn;
}

async function draw(card) {
  const views = JSON.parse(card.querySelector("script").textContent);
  const view = views[card.querySelector("select")?.selectedIndex ?? 0];
  const plot = card.querySelector(".plot");
  erase(card);
  card.dataset.drawn = view.layout.scene ? "webgl" : "svg";
  plot.style.height = `${view.height}px`;
  plot.style.minWidth = `${view.least_width}px`;
  card.querySelector(".legend").replaceChildren(...view.legend.map(legendEntry));
  const layout = { ...view.layout, template: shared.template };
  await Plotly.newPlot(plot, view.traces.map(withPoints), layout, config);
  // A click would zoom into a tile that has nothing inside.
  plot.on?.("plotly_treemapclick", () => false);
}

const cards = [...document.querySelectorAll(".chart")];
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && !target.dataset.drawn) draw(target);
      if (!isIntersecting && target.dataset.drawn === "webgl") erase(target);
    }
  },
  { rootMargin: "400px" },
);
for (const card of cards) {
  observer.observe(card);
  card.querySelector("select")?.addEventListener("change", () => draw(card));
}
addEventListener("beforeprint", () =>
  cards.filter((card) => !card.dataset.drawn && !card.closest("details:not([open])")).forEach(draw),
);
