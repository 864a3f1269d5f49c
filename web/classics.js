// Well-known patterns. Each has a header, so that it is centred on a grid.

const PULSAR_HALF = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o";

/** @typedef {{name: string, about: string, rle: string, rule?: string}} Classic */

/** @type {Classic} */
export const GUN = {
  name: "Glider gun",
  about: "Bill Gosper's gun grows for ever",
  rle:
    "x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$" +
    "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
};

/** @type {Classic[]} */
export const CLASSICS = [
  { name: "Glider", about: "Richard K. Guy's spaceship", rle: "x = 3, y = 3\nbo$2bo$3o!" },
  GUN,
  {
    name: "Pulsar",
    about: "John Conway's oscillator of period 3",
    rle: `x = 13, y = 13\n${PULSAR_HALF}2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!`,
  },
  {
    name: "R-pentomino",
    about: "John Conway's five cells take 1,103 generations",
    rle: "x = 3, y = 3\nb2o$2o$bo!",
  },
  {
    name: "Acorn",
    about: "Charles Corderman's seven cells take 5,206 generations",
    rle: "x = 7, y = 3\nbo$3bo$2o2b3o!",
  },
  {
    name: "Replicator",
    about: "Nathan Thompson's pattern copies itself in HighLife",
    rle: "x = 5, y = 5\n2b3o$bo2bo$o3bo$o2bo$3o!",
    rule: "B36/S23",
  },
];
