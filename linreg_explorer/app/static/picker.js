// Chooses a file. Its size is checked here, since a message that is too large would close the kernel's socket.

function render({ model, el }) {
  el.innerHTML = `<div class="lx-line"><span></span><button class="lx-button">Upload…</button>
    <output></output><input type="file" hidden></div>`;
  const [label, button, output, input] = el.firstChild.children;
  label.textContent = model.get("label");
  input.accept = model.get("accept");
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    if (file.size > model.get("limit")) model.send({ name: file.name, size: file.size });
    else model.send({ name: file.name }, undefined, [await file.arrayBuffer()]);
    input.value = "";
  };
  const show = () => (output.textContent = output.title = model.get("name"));
  model.on("change:name", show);
  show();
}

export default { render };
