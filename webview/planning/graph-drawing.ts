import type { Layout, Place } from '../../ext/model/planning/layout';

/** A layout in pixels. */
interface Drawing {
  width: number;
  height: number;
  /** Each place's position and size, as a style. */
  boxOf(place: Place): string;
  edgePath(from: Place, to: Place): string;
}

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [196, 56, 44, 16];
const [GUTTER, STACKED_WIDTH, STACKED_STEP] = [36, 216, HEIGHT + 8];
const ARROW = 'm-5,-4l5,4l-5,4';

const box = (left: number, top: number, width: number): string =>
  `left:${left}px;top:${top}px;width:${width}px;height:${HEIGHT}px`;

const leftOf = ({ column }: Place): number => column * (WIDTH + GAP_X);
const topOf = ({ row }: Place): number => row * (HEIGHT + GAP_Y);

/** An edge that passes a column runs in the gap between two rows, so that it never seems to touch a task there. */
function edgePath(from: Place, to: Place): string {
  const [x, y, endX, endY] = [leftOf(from) + WIDTH, topOf(from) + HEIGHT / 2, leftOf(to), topOf(to) + HEIGHT / 2];
  const curve = (x0: number, y0: number, y1: number): string =>
    `C${x0 + GAP_X / 2},${y0} ${x0 + GAP_X / 2 - 6},${y1} ${x0 + GAP_X - 6},${y1}`;
  const lane = endY + ((HEIGHT + GAP_Y) / 2) * (from.row < to.row ? -1 : 1);
  const way =
    to.column - from.column === 1
      ? curve(x, y, endY)
      : `${curve(x, y, lane)}H${endX - GAP_X}${curve(endX - GAP_X, lane, endY)}`;
  return `M${x},${y}${way}H${endX - 1}${ARROW}`;
}

export const leftToRight = ({ columns, rows }: Layout<unknown>): Drawing => ({
  width: columns * (WIDTH + GAP_X) - GAP_X,
  height: rows * (HEIGHT + GAP_Y),
  boxOf: (place) => box(leftOf(place), topOf(place), WIDTH),
  edgePath,
});

/** For the sidebar: one task to a line, with the edges in a gutter beside them. */
export function topToBottom({ places }: Layout<unknown>): Drawing {
  const tops = new Map([...places.values()].map((place, index) => [place, index * STACKED_STEP]));
  return {
    width: GUTTER + STACKED_WIDTH,
    height: tops.size * STACKED_STEP,
    boxOf: (place) => box(GUTTER, tops.get(place) as number, STACKED_WIDTH),
    edgePath(from, to): string {
      const [y, endY] = [(tops.get(from) as number) + HEIGHT - 14, (tops.get(to) as number) + 14];
      const x = Math.max(0, GUTTER - 10 - 7 * Math.ceil((endY - y) / STACKED_STEP));
      return `M${GUTTER},${y}H${x + 6}q-6,0 -6,6V${endY - 6}q0,6 6,6H${GUTTER - 1}${ARROW}`;
    },
  };
}
