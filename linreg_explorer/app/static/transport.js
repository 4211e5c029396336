// A scrubber with reset, step and play.

const PAUSE = 250; // between a drawn step and the next one, in ms

function render({ model, el }) {
  el.classList.add("lx-transport");
  el.innerHTML = `<label class="lx-line"><span></span><input type="range" min="0"><output></output></label>
    <div class="lx-line">${["Reset", "Back", "Play", "Step"].map((b) => `<button class="lx-button">${b}</button>`).join("")}</div>`;
  const [reset, back, play, step] = el.querySelectorAll("button");
  const [range, output] = el.querySelectorAll("input, output");
  el.querySelector("span").textContent = model.get("label");
  let playing = false, timer;

  const position = () => Math.min(model.get("value"), model.get("last"));

  function go(value) {
    model.set("value", Math.max(0, Math.min(value, model.get("last"))));
    model.save_changes();
  }

  function setPlaying(on) {
    playing = on;
    play.textContent = on ? "Pause" : "Play";
    clearTimeout(timer);
  }

  function advance() {
    if (position() >= model.get("last") || !el.offsetParent) return setPlaying(false);
    go(position() + 1);
    timer = setTimeout(advance, 2000); // in case this step changes no plot
  }

  function drawn() {
    if (!playing) return;
    clearTimeout(timer);
    timer = setTimeout(advance, PAUSE);
  }

  function show() {
    range.max = model.get("last");
    range.value = position();
    output.textContent = `${position()}/${model.get("last")}`;
  }

  const byHand = (target) => () => { setPlaying(false); go(target()); };
  reset.onclick = byHand(() => 0);
  back.onclick = byHand(() => position() - 1);
  step.onclick = byHand(() => position() + 1);
  range.oninput = byHand(() => range.valueAsNumber);
  play.onclick = () => {
    setPlaying(!playing);
    if (!playing) return;
    if (position() < model.get("last")) return advance();
    go(0);
    timer = setTimeout(advance, 2000);
  };
  model.on("change:value", show);
  model.on("change:last", show);
  document.addEventListener("lx-drawn", drawn);
  show();
  return () => { setPlaying(false); document.removeEventListener("lx-drawn", drawn); };
}

export default { render };
