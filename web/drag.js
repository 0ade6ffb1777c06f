// Lets a mouse, a pen or a finger carry a piece from one cell to another.

// `pieceIn(cell)` gives the element that may be carried from a cell's button, if any. A press that ends within half a
// cell of where it began stays a click.
export function allowDragging(root, { pieceIn, onLift, onDrop }) {
  let [held, wasCarried] = [null, false];
  const release = () => {
    held.piece.style.translate = "";
    held.cell.parentNode.classList.remove("lifted");
    held = null;
  };
  const whileHeld = (type, action) =>
    document.addEventListener(type, (event) => held?.pointerId === event.pointerId && action(event));

  root.addEventListener("pointerdown", ({ target, button, pointerId, pageX, pageY }) => {
    if (held) return;
    const cell = target.closest(".cell");
    const piece = cell && !button && pieceIn(cell);
    wasCarried = false;
    if (piece) held = { cell, piece, pointerId, pageX, pageY };
  });
  whileHeld("pointermove", ({ pageX, pageY }) => {
    const [across, down] = [pageX - held.pageX, pageY - held.pageY];
    held.piece.style.translate = `${across}px ${down}px`;
    held.cell.parentNode.classList.add("lifted");
    if (wasCarried || Math.hypot(across, down) < held.cell.offsetWidth / 2) return;
    wasCarried = true;
    onLift(held.cell);
  });
  whileHeld("pointercancel", release);
  whileHeld("pointerup", ({ clientX, clientY }) => {
    const from = held.cell;
    release();
    if (wasCarried) onDrop(from, document.elementFromPoint(clientX, clientY)?.closest(".cell"));
  });
  // A click that comes from the keyboard has no `detail`.
  root.addEventListener("click", (event) => wasCarried && event.detail && event.stopPropagation(), { capture: true });
}
