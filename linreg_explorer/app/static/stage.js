// A view: its sentence, summary, notes and a grid of plotly figures. It arrives as one message, so that
// words and plots change in the same frame.

const CONFIG = {
  displaylogo: false,
  typesetMath: false,
  showTips: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};
const REDRAWN = { ...CONFIG, doubleClick: "autosize", modeBarButtons: [["zoom2d", "pan2d", "autoScale2d"]] };

// A heatmap of region numbers carries each region's hover text once, in `meta.labels`.
function expandLabels(data) {
  for (const trace of data.filter((each) => each.meta?.labels)) {
    const bytes = Uint8Array.from(atob(trace.z.bdata), (char) => char.charCodeAt(0));
    const numbers = Array.from(new Uint16Array(bytes.buffer), (number) => trace.meta.labels[number]);
    const side = Math.sqrt(numbers.length);
    trace.text = Array.from({ length: side }, (_, row) => numbers.slice(row * side, (row + 1) * side));
  }
  return data;
}

function div(parent, className) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

function render({ model, el }) {
  el.classList.add("lx-stage");
  const parts = Object.fromEntries(["sentence", "summary", "plots", "notes"].map((n) => [n, div(el, `lx-${n}`)]));
  parts.sentence.setAttribute("aria-live", "polite");
  const plots = new Map();
  const observer = new ResizeObserver(() => requestAnimationFrame(draw));
  let Plotly, drawing = false, stale = false, skipped = 0;

  function drop(name) {
    const { box, graph } = plots.get(name);
    observer.unobserve(box);
    Plotly?.purge(graph);
    box.remove();
    plots.delete(name);
  }

  function arrange(view) {
    for (const name of ["sentence", "summary", "notes"]) parts[name].innerHTML = view[name] ?? "";
    parts.plots.style.gridTemplate = view.grid ?? "";
    for (const name of plots.keys()) if (!(name in view.figures)) drop(name);
    for (const name in view.figures) {
      if (plots.has(name)) continue;
      const box = div(parts.plots, "lx-plot"), graph = div(box, "");
      box.style.gridArea = graph.dataset.plot = name;
      graph.setAttribute("role", "img");
      plots.set(name, { box, graph });
      observer.observe(box);
    }
  }

  function wire(name, graph) {
    graph.on("plotly_click", ({ points: [{ x, y, customdata, data }] }) =>
      model.send({ figure: name, x, y, customdata, meta: data.meta?.labels ? null : data.meta }));
    // A figure that asks for it is drawn anew for each zoom, so that it stays sharp.
    graph.on("plotly_relayout", (change) => {
      if (!graph.layout.meta?.zoom || !Object.keys(change).some((key) => /axis\.(auto)?range/.test(key))) return;
      const { xaxis, yaxis } = graph.layout;
      model.send({ figure: name, window: xaxis.autorange ? [] : [...xaxis.range, ...yaxis.range] });
    });
  }

  async function drawPlot(name, json, width, height) {
    const plot = plots.get(name), key = [width, height, json].join();
    if (width < 20 || height < 20 || plot.key === key) return;
    const { data, layout } = JSON.parse(json);
    // A zoom survives a resize, but not new numbers, which may lie elsewhere.
    await Plotly.react(plot.graph, expandLabels(data), { uirevision: json, ...layout, width, height },
      layout.meta?.zoom ? REDRAWN : CONFIG);
    plot.graph.setAttribute("aria-label", plot.graph.querySelector(".gtitle")?.textContent ?? name);
    if (!plot.key) wire(name, plot.graph);
    plot.key = key;
    el.dispatchEvent(new Event("lx-drawn", { bubbles: true }));
  }

  async function draw() {
    stale = true;
    if (drawing) return;
    drawing = true;
    try {
      for (let view; stale && el.isConnected;) {
        stale = false;
        view = { figures: {}, ...model.get("view") };
        if (parts.shown !== model.get("view")) arrange(view);
        parts.shown = model.get("view");
        Plotly ??= await (window.linregPlotly ??= Promise.withResolvers()).promise;
        const sizes = [...plots].map(([name, { box }]) => [name, box.clientWidth, box.clientHeight]);
        // The main plot reaches the screen first. While a slider is dragged, the others skip outdated views.
        for (const [index, [name, ...size]] of sizes.entries()) {
          if (index === 1) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
          if (index === 0 || !stale || ++skipped % 4 === 0) await drawPlot(name, view.figures[name], ...size);
        }
      }
    } finally {
      drawing = false;
    }
  }

  observer.observe(el);
  model.on("change:view", draw);
  return () => {
    observer.disconnect();
    model.off("change:view", draw);
    for (const name of plots.keys()) drop(name);
  };
}

export default { render };
