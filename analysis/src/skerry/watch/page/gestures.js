// Dragging, pinching, the wheel and clicks on the map.

/** @typedef {import("./camera.js").Point} Point */

// Pixels that a pointer may stray and still click.
const SLIP = 5;

/**
 * @param {import("./scene.js").Scene} scene
 * @param {{click: (pixel: Point) => void, drag: () => void, takesWheel: () => boolean}} owner
 */
export function addGestures(scene, owner) {
  const { canvas, camera } = scene;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let travel = 0;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      travel = pointers.size ? Infinity : 0;
      pointers.set(event.pointerId, pixelOf(event));
      canvas.setPointerCapture(event.pointerId);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!from) {
      return;
    }
    pointers.set(event.pointerId, to);
    travel += distance(from, to);
    const other = [...pointers.values()].find((each) => each !== to);
    if (other) {
      camera.zoom(Math.max(1, distance(other, to)) / Math.max(1, distance(other, from)), other);
    } else if (travel > SLIP) {
      camera.pan(from.x - to.x, from.y - to.y);
    } else {
      return;
    }
    camera.arrive();
    owner.drag();
    scene.moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travel <= SLIP) {
      owner.click(pixelOf(event));
    }
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (owner.takesWheel()) {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        camera.zoom(Math.exp(-pixels / 350), pixelOf(event));
        scene.moved();
      }
    },
    { passive: false },
  );
}

/** @param {MouseEvent} event */
function pixelOf(event) {
  return { x: event.offsetX, y: event.offsetY };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
