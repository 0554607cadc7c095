// Lets any module ask for the page to be drawn again. All that ask at once cause one drawing.

let draw;
let isDue = false;

export function drawWith(drawing) {
  draw = drawing;
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}
