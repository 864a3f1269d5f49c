// The patterns that have a button. The server knows them by these names.

export const FIRST_CLASSIC = "Glider gun";

/** The tooltip of each button, by the pattern's name. */
export const CLASSICS = {
  Glider: "Richard K. Guy's spaceship",
  [FIRST_CLASSIC]: "Bill Gosper's gun grows for ever",
  Pulsar: "John Conway's oscillator of period 3",
  "R-pentomino": "John Conway's five cells take 1,103 generations",
  Acorn: "Charles Corderman's seven cells take 5,206 generations",
  Replicator: "Nathan Thompson's pattern copies itself in HighLife",
};
