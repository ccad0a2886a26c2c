// Draws each Plotly figure when it comes near the screen, and all of them for the printer.
const shared = JSON.parse(document.getElementById("shared").textContent);
const columns = Object.assign({}, ...shared.clouds);
const config = { displayModeBar: false, scrollZoom: false, showTips: false };
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A scatter's trace names columns of the sample and a group in it.
function withPoints({ pick, ...trace }) {
  for (const [attribute, column] of Object.entries(pick?.columns ?? {})) {
    trace[attribute] = columns[column].filter(
      (_, row) => row < pick.most && columns[pick.by][row] === pick.group,
    );
  }
  return trace;
}

// Browsers allow only a few WebGL contexts, so a 3D figure gives its own back.
function erase(plot) {
  const canvases = all(".gl-container canvas", plot);
  Plotly.purge(plot);
  for (const canvas of canvases) {
    canvas.getContext("webgl")?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  plot.replaceChildren();
  delete plot.dataset.drawn;
}

function draw(plot, paperWidth) {
  const figure = JSON.parse(plot.parentElement.nextElementSibling.textContent);
  const room = paperWidth ?? plot.parentElement.clientWidth;
  // A 3D scene is sized by its height, and would spill over the sides of a narrow card.
  const most = figure.layout.scene ? 0.8 * room : (paperWidth ?? Infinity);
  const height = Math.min(figure.height, most);
  erase(plot);
  plot.dataset.drawn = figure.layout.scene ? "webgl" : "svg";
  plot.style.height = `${height}px`;
  plot.style.minWidth = paperWidth ? 0 : `${figure.least_width}px`;
  const layout = { ...figure.layout, template: shared.template, width: paperWidth, height };
  const options = { ...config, responsive: !paperWidth };
  Plotly.newPlot(plot, figure.traces.map(withPoints), layout, options).catch((error) => {
    // Plotly tidies up a moment later, and fails if the figure has been erased by then.
    if (plot.dataset.drawn) throw error;
  });
  // A click would zoom into a tile that has nothing inside.
  plot.on?.("plotly_treemapclick", () => false);
}

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const plot = target.firstElementChild;
      if (isIntersecting && !plot.dataset.drawn) draw(plot);
      if (!isIntersecting && plot.dataset.drawn === "webgl") erase(plot);
    }
  },
  { rootMargin: "400px" },
);
const watch = () => all(".plot").forEach((plot) => nearness.observe(plot.parentElement));
watch();

const overflow = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const frame = target.parentElement;
    frame.closest(".view").querySelector(".hint").hidden = frame.scrollWidth <= frame.clientWidth;
  }
});
all(".view .scroll > *").forEach((picture) => overflow.observe(picture));

// Plotly's 3D camera would keep the wheel from scrolling the page.
addEventListener("wheel", (event) => event.stopPropagation(), { capture: true });

addEventListener("change", ({ target: menu }) => {
  all(".view", menu.parentElement).forEach((view, at) => (view.hidden = at !== menu.selectedIndex));
});

addEventListener("click", ({ target: button }) => {
  if (!button.matches("td button")) return;
  // Selected too, for where the browser keeps the clipboard closed.
  getSelection().selectAllChildren(button.previousElementSibling);
  navigator.clipboard?.writeText(button.previousElementSibling.textContent).then(
    () => (button.textContent = "Copied"),
    () => {},
  );
});

// The printer waits for nothing, and the page has its screen layout still. So the widths are
// those of the style sheet's cards on paper, and 3D becomes an image without Plotly.toImage.
let folded = [];
addEventListener("beforeprint", () => {
  nearness.disconnect();
  folded.push(...all("details:not([open])"));
  folded.forEach((fold) => (fold.open = true));
  for (const plot of all(".view:not([hidden]) .plot")) {
    draw(plot, plot.closest(".chart").matches(".wide") ? 660 : 320);
    const image = plot._fullLayout.scene?._scene?.glplot && plot._fullLayout.scene._scene.toImage();
    if (image) {
      erase(plot);
      plot.append(Object.assign(new Image(), { src: image, alt: "" }));
    }
  }
});
addEventListener("afterprint", () => {
  folded.splice(0).forEach((fold) => (fold.open = false));
  all(".view:not([hidden]) .plot").forEach(erase);
  watch();
});
