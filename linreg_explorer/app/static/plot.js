// One plotly figure that follows its box and reports clicks.

const CONFIG = {
  displaylogo: false,
  typesetMath: false,
  showTips: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};

function render({ model, el }) {
  const graph = document.createElement("div");
  graph.dataset.plot = model.get("name");
  graph.setAttribute("role", "img");
  el.classList.add("lx-plot");
  el.append(graph);

  let Plotly, drawing = false, stale = false, wired = false, removed = false;

  async function draw() {
    stale = true;
    if (drawing) return;
    drawing = true;
    try {
      Plotly ??= await (window.linregPlotly ??= Promise.withResolvers()).promise;
      while (stale && !removed && el.clientWidth > 20 && el.clientHeight > 20 && model.get("figure")) {
        stale = false;
        const { data, layout } = JSON.parse(model.get("figure"));
        Object.assign(layout, { width: el.clientWidth, height: el.clientHeight });
        // A zoom survives a resize, but not new numbers, which may lie elsewhere.
        layout.uirevision ??= model.get("figure");
        await Plotly.react(graph, data, layout, CONFIG);
        graph.setAttribute("aria-label", graph.querySelector(".gtitle")?.textContent ?? model.get("name"));
        if (!wired) wire();
        graph.dispatchEvent(new Event("lx-drawn", { bubbles: true }));
      }
    } finally {
      drawing = false;
    }
  }

  function wire() {
    wired = true;
    graph.on("plotly_click", ({ points: [{ x, y, customdata }] }) => model.send({ x, y, customdata }));
  }

  const observer = new ResizeObserver(() => requestAnimationFrame(draw));
  observer.observe(el);
  model.on("change:figure", draw);
  return () => {
    removed = true;
    observer.disconnect();
    model.off("change:figure", draw);
    Plotly?.purge(graph);
  };
}

export default { render };
