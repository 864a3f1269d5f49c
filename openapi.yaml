openapi: 3.1.0
info:
  title: lifed
  version: 0.3.0
  summary: Conway's Game of Life as an HTTP JSON service
  description: |
    Post a board to `/next` or `/simulate`, and get it back one or many generations later.

    - Every route takes a **state**: a `board`, a list of `cells`, a `pattern` file, packed `bits` or
      the seed of a `soup`, with its rule and topology. x is the column and grows to the right; y is the row and grows downward.
    - **A reply is a valid request.** Post it back and the run goes on, unless it was cut down by
      `window` or `output=none`. Its `cells` may be edited freely, and any other fact that it states twice must still agree.
      Nothing is stored, and the same request gives the same reply.
    - The body is a JSON object, a bare array (a `board`) or a file (a `pattern`), plain or gzipped.
      Its content decides which, so it needs no `Content-Type`. A large reply is gzipped on request.
      An `Accept-Encoding` that allows neither gzip nor identity is ignored.
    - Every field but `board`, `cells` and `bits` can also go in the query. The query wins over the body, and
      the body over the file. `null` is the same as absent; an unknown or repeated field is an error.
      Fields that a body takes only because replies have them, such as `statistics`, are an error in the query.
    - Numbers are exact integers. A request may write one as `1e6` or as a string. JavaScript's
      `JSON.parse` rounds those past 2^53.
    - Later releases may add reply fields, fates and error codes.
servers:
  - url: .
    description: Where this file is served
security: []
tags:
  - { name: run, description: Compute states }
  - { name: watch, description: Streams and pictures }
  - { name: batch, description: Many requests at once }
  - { name: operate, description: 'Probes, metrics and pages' }

paths:
  /next:
    post:
      operationId: nextState
      tags: [run]
      summary: The state one generation later
      parameters:
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/raw'
        - $ref: '#/components/parameters/changes'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              anyOf: [{ $ref: '#/components/schemas/NextRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
              unevaluatedProperties: false
            examples:
              board:
                summary: A glider on a board
                value: { board: [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]] }
              cells:
                summary: A blinker on the unbounded plane
                value: { cells: [[-1, 0], [0, 0], [1, 0]] }
          application/octet-stream: &file
            schema: { $ref: '#/components/schemas/PatternFile' }
      responses:
        '200':
          description: The next state. With `raw` or `output=npy` it is a bare file, as the schema `Output` says.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/State' }
              examples:
                board:
                  summary: A glider on a board
                  value: { board: [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]], generation: 1, population: 5, rule: B3/S23, topology: bounded, width: 3, height: 4 }
                cells:
                  summary: A blinker on the unbounded plane
                  value: { cells: [[0, -1], [0, 0], [0, 1]], generation: 1, population: 3, rule: B3/S23, topology: unbounded, x: 0, 'y': -1, width: 1, height: 3 }
          # Under `content`, these would make every generated client's reply a union with text.
          x-files: &files [text/plain, text/csv, image/x-portable-bitmap, application/x-npy]
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /simulate:
    post:
      operationId: simulate
      tags: [run]
      summary: The state many generations later
      description: '`generations` is required, in the body or the query. With 0, the state is only converted.'
      parameters:
        - $ref: '#/components/parameters/generations'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/raw'
        - $ref: '#/components/parameters/changes'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              anyOf: [{ $ref: '#/components/schemas/SimulateRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
              unevaluatedProperties: false
            examples:
              torus:
                summary: A glider on a torus
                value: { board: [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [1, 1, 1, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]], topology: torus, generations: 12 }
              file:
                summary: A glider as RLE, a billion generations on
                value: { pattern: bo$2bo$3o!, generations: 1000000000 }
              window:
                summary: A part of the plane
                value: { pattern: bo$2bo$3o!, generations: 4, output: board, window: [0, 0, 4, 3] }
          application/octet-stream: *file
      responses:
        '200':
          description: The last state. With `raw` or `output=npy` it is a bare file, as the schema `Output` says.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/State' }
              examples:
                torus:
                  summary: A glider on a torus
                  value: { board: [[1, 0, 0, 1, 1], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 1], [1, 0, 0, 0, 0]], generation: 12, population: 5, rule: B3/S23, topology: torus, width: 5, height: 5 }
                file:
                  summary: A glider as RLE, a billion generations on
                  value: { pattern: "#CXRLE Pos=250000000,250000000 Gen=1000000000\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n", generation: 1000000000, population: 5, rule: B3/S23, topology: unbounded, x: 250000000, 'y': 250000000, width: 3, height: 3 }
                window:
                  summary: A part of the plane
                  value: { board: [[0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], generation: 4, population: 5, rule: B3/S23, topology: unbounded, x: 0, 'y': 0, width: 4, height: 3, partial: true }
          x-files: *files
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /analyze:
    post:
      operationId: analyze
      tags: [run]
      summary: How a pattern ends
      description: |
        Gives the state at the first generation of its final behaviour. Every fate is proved from
        exact states. A recurrence is always found if it completes within `max_generations`. Debris is
        found if it forms within half of that, and the different periods of its objects add up to at
        most 1,000 (120 if `max_generations` is below 25,000); the manual's API page has the exceptions.

        | `fate` | Meaning | Example |
        | --- | --- | --- |
        | `extinct` | No cell lives, and none will again. | A lone cell, at generation 1 |
        | `still_life` | The state never changes again. | The block, `2o$2o!` |
        | `oscillator` | The whole state recurs in place every `period` generations. | The blinker, `3o!`, or a glider on a torus |
        | `spaceship` | On the unbounded plane, a tube or a strip, the whole state recurs every `period` generations, moved by `displacement`. | The glider, `bo$2bo$3o!` |
        | `debris` | On the unbounded plane, the state never recurs as a whole, but is only still lifes, oscillators and spaceships that never meet again. | The R-pentomino, `b2o$2o$bo!`, from generation 1103 |
        | `undecided` | None of these was proved, and the state is the one `max_generations` later. | A glider gun, which grows for ever |
      parameters:
        - $ref: '#/components/parameters/max_generations'
        - $ref: '#/components/parameters/census'
        - $ref: '#/components/parameters/measure'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/raw'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              anyOf: [{ $ref: '#/components/schemas/AnalyzeRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
              unevaluatedProperties: false
            examples:
              debris:
                summary: The R-pentomino
                value: { pattern: b2o$2o$bo!, output: none }
              spaceship:
                summary: A glider
                value: { cells: [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]] }
          application/octet-stream: *file
      responses:
        '200':
          description: The state in which it settles, with its fate. With `raw` it is that state alone, as a bare file.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Analysis' }
              examples:
                debris:
                  summary: The R-pentomino
                  value:
                    generation: 1103
                    population: 116
                    rule: B3/S23
                    topology: unbounded
                    x: -240
                    'y': -258
                    width: 501
                    height: 525
                    fate: debris
                    objects:
                      - { apgcode: xs4_33, name: block, count: 8 }
                      - { apgcode: xq4_153, name: glider, count: 6 }
                      - { apgcode: xp2_7, name: blinker, count: 4 }
                      - { apgcode: xs6_696, name: beehive, count: 4 }
                      - { apgcode: xs5_253, name: boat, count: 1 }
                      - { apgcode: xs6_356, name: ship, count: 1 }
                      - { apgcode: xs7_2596, name: loaf, count: 1 }
                spaceship:
                  summary: A glider
                  value: { cells: [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]], generation: 0, population: 5, rule: B3/S23, topology: unbounded, x: 0, 'y': 0, width: 3, height: 3, fate: spaceship, period: 4, displacement: [1, 1], objects: [{ apgcode: xq4_153, name: glider, count: 1 }] }
          x-files: [text/plain, text/csv, image/x-portable-bitmap]
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /frames:
    post:
      operationId: frames
      tags: [watch]
      summary: A run as a stream of states
      description: |
        Sends the state after 0, `every`, 2×`every`... generations, and always the last, each as
        `/simulate` would give it and as soon as it is computed. `generations` is required, in the
        body or the query. A failure after the first line is a last line `{"error": PROBLEM}`.
      parameters:
        - $ref: '#/components/parameters/generations'
        - $ref: '#/components/parameters/every'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/changes'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              anyOf: [{ $ref: '#/components/schemas/FramesRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
              unevaluatedProperties: false
            examples:
              blinker:
                summary: A blinker's period
                value: { board: [[0, 0, 0], [1, 1, 1], [0, 0, 0]], generations: 2 }
          application/octet-stream: *file
      responses:
        '200':
          description: One JSON object a line, whose schema this is. With `output=npy`, one array of all frames.
          content:
            application/x-ndjson:
              schema: { $ref: '#/components/schemas/Frame' }
              examples:
                blinker:
                  summary: A blinker's period
                  value: |
                    {"board":[[0,0,0],[1,1,1],[0,0,0]],"generation":0,"population":3,"rule":"B3/S23","topology":"bounded","width":3,"height":3}
                    {"board":[[0,1,0],[0,1,0],[0,1,0]],"generation":1,"population":3,"rule":"B3/S23","topology":"bounded","width":3,"height":3}
                    {"board":[[0,0,0],[1,1,1],[0,0,0]],"generation":2,"population":3,"rule":"B3/S23","topology":"bounded","width":3,"height":3}
          x-files: [application/x-npy]
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /render:
    post:
      operationId: render
      tags: [watch]
      summary: A PNG of a state, or a GIF of a run
      description: |
        A PNG shows the last state, and a GIF loops over the states that `/frames` would send. The
        view is `window`, else the grid, else the smallest rectangle that holds every frame plus one
        cell all round. A cell is the largest whole number of pixels that fits `size`. Where one
        pixel is too many, a pixel covers a square of cells and is lit if any of them lives.
      parameters:
        - $ref: '#/components/parameters/generations'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/every'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/delay'
        - $ref: '#/components/parameters/live'
        - $ref: '#/components/parameters/dead'
        - $ref: '#/components/parameters/grid'
        - $ref: '#/components/parameters/follow'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              anyOf: [{ $ref: '#/components/schemas/RenderRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
              unevaluatedProperties: false
            examples:
              gif:
                summary: A glider round a torus
                value: { pattern: bo$2bo$3o!, topology: torus, width: 8, height: 8, generations: 31, format: gif, size: 160 }
              follow:
                summary: A spaceship by name, kept in view
                value: { pattern: weekender, generations: 6, format: gif, follow: true, size: 200 }
              png:
                summary: What the R-pentomino leaves
                value: { pattern: b2o$2o$bo!, generations: 1103, size: 600, live: 1f6feb }
          application/octet-stream: *file
      responses:
        '200': { $ref: '#/components/responses/Picture' }
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }
    get:
      operationId: renderUrl
      tags: [watch]
      summary: The same picture from a URL, for use in an img element
      parameters:
        - name: pattern
          in: query
          description: The text of a pattern file, or a name such as `glider`. Give this or `soup`.
          schema: { type: string }
          example: bo$2bo$3o!
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
        - $ref: '#/components/parameters/generations'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/every'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/delay'
        - $ref: '#/components/parameters/live'
        - $ref: '#/components/parameters/dead'
        - $ref: '#/components/parameters/grid'
        - $ref: '#/components/parameters/follow'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
      responses:
        '200': { $ref: '#/components/responses/Picture' }
        '400': { $ref: '#/components/responses/Malformed' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /batch/next:
    post:
      operationId: batchNext
      tags: [batch]
      summary: Many states, each one generation later
      description: &batch |
        Takes a JSON array of requests. The body may also be:

        - One request a line, as in JSON Lines (`application/x-ndjson`). A line is JSON, a name, an apgcode,
          or an RLE that ends in `!`. Blank lines are skipped.
        - RLE files one after another, of which the first has a header. Each is one request.
        - A stack of boards in a NumPy `.npy` file.

        Any other pattern file is `invalid_request`. The query applies to every request, and one that
        contradicts it is an error, except in the fields of a posted reply. Each gets the answer that the
        single route would give it, in order. The reply begins when the whole body has been read, and is
        gzipped on request.

        A request that fails gives `{"error": PROBLEM}` with its `batch_line`, and the rest go on. A
        batch is one job with one time limit. If it is stopped, the last answer is that error, and its
        `batch_line` is the first request that was not answered. `raw` and `output=npy` are refused.
      parameters:
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/changes'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              type: array
              items:
                anyOf: [{ $ref: '#/components/schemas/NextRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
            examples:
              two:
                summary: Two requests
                value: [{ board: [[0, 1, 0], [0, 1, 0], [0, 1, 0]] }, { board: [[1, 1], [1, 0]] }]
      responses:
        '200':
          description: An answer for each request. They are an array if the requests are, and else lines.
          content:
            application/json:
              schema: &next-answers { type: array, items: { $ref: '#/components/schemas/Frame' } }
              examples:
                two:
                  summary: Two requests
                  value:
                    - { board: [[0, 0, 0], [1, 1, 1], [0, 0, 0]], generation: 1, population: 3, rule: B3/S23, topology: bounded, width: 3, height: 3 }
                    - { board: [[1, 1], [1, 1]], generation: 1, population: 4, rule: B3/S23, topology: bounded, width: 2, height: 2 }
            application/x-ndjson:
              schema: *next-answers
              examples:
                two:
                  summary: Two requests
                  value: |
                    {"board":[[0,0,0],[1,1,1],[0,0,0]],"generation":1,"population":3,"rule":"B3/S23","topology":"bounded","width":3,"height":3}
                    {"board":[[1,1],[1,1]],"generation":1,"population":4,"rule":"B3/S23","topology":"bounded","width":2,"height":2}
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /batch/simulate:
    post:
      operationId: batchSimulate
      tags: [batch]
      summary: Many states, each many generations later
      description: *batch
      parameters:
        - $ref: '#/components/parameters/generations'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/changes'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              type: array
              items:
                anyOf: [{ $ref: '#/components/schemas/SimulateRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
            examples:
              two:
                summary: Two requests
                value: [{ soup: 1, width: 8, height: 8, generations: 5, output: bits }, { soup: 2, width: 8, height: 8, generations: 5, output: bits }]
      responses:
        '200':
          description: An answer for each request. They are an array if the requests are, and else lines.
          content:
            application/json:
              schema: &simulate-answers { type: array, items: { $ref: '#/components/schemas/Frame' } }
              examples:
                two:
                  summary: Two requests
                  value:
                    - { bits: DGtoSBgQAwA=, generation: 5, population: 17, rule: B3/S23, topology: bounded, width: 8, height: 8 }
                    - { bits: AAkFBwDgGBg=, generation: 5, population: 14, rule: B3/S23, topology: bounded, width: 8, height: 8 }
            application/x-ndjson:
              schema: *simulate-answers
              examples:
                two:
                  summary: Two requests
                  value: |
                    {"bits":"DGtoSBgQAwA=","generation":5,"population":17,"rule":"B3/S23","topology":"bounded","width":8,"height":8}
                    {"bits":"AAkFBwDgGBg=","generation":5,"population":14,"rule":"B3/S23","topology":"bounded","width":8,"height":8}
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /batch/analyze:
    post:
      operationId: batchAnalyze
      tags: [batch]
      summary: How each of many patterns ends
      description: *batch
      parameters:
        - $ref: '#/components/parameters/max_generations'
        - $ref: '#/components/parameters/census'
        - $ref: '#/components/parameters/measure'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/rule'
        - $ref: '#/components/parameters/topology'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/height'
        - $ref: '#/components/parameters/x'
        - $ref: '#/components/parameters/y'
        - $ref: '#/components/parameters/generation'
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
      requestBody:
        content:
          application/json:
            schema:
              type: array
              items:
                anyOf: [{ $ref: '#/components/schemas/AnalyzeRequest' }, { $ref: '#/components/schemas/State' }, { $ref: '#/components/schemas/Analysis' }]
            examples:
              two:
                summary: Two requests
                value: [{ pattern: 3o!, output: none }, { pattern: o!, output: none }]
      responses:
        '200':
          description: An answer for each request. They are an array if the requests are, and else lines.
          content:
            application/json:
              schema: &analyze-answers { type: array, items: { $ref: '#/components/schemas/AnalysisLine' } }
              examples:
                two:
                  summary: Two requests
                  value:
                    - { generation: 0, population: 3, rule: B3/S23, topology: unbounded, x: 0, 'y': 0, width: 3, height: 1, fate: oscillator, period: 2, objects: [{ apgcode: xp2_7, name: blinker, count: 1 }] }
                    - { generation: 1, population: 0, rule: B3/S23, topology: unbounded, x: 0, 'y': 0, width: 0, height: 0, fate: extinct, objects: [] }
            application/x-ndjson:
              schema: *analyze-answers
              examples:
                two:
                  summary: Two requests
                  value: |
                    {"generation":0,"population":3,"rule":"B3/S23","topology":"unbounded","x":0,"y":0,"width":3,"height":1,"fate":"oscillator","period":2,"objects":[{"apgcode":"xp2_7","name":"blinker","count":1}]}
                    {"generation":1,"population":0,"rule":"B3/S23","topology":"unbounded","x":0,"y":0,"width":0,"height":0,"fate":"extinct","objects":[]}
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /healthz:
    get:
      operationId: health
      tags: [operate]
      summary: Liveness
      responses:
        '200':
          description: The process serves
          content:
            text/plain: { schema: { type: string }, example: "ok\n" }
  /readyz:
    get:
      operationId: readiness
      tags: [operate]
      summary: Readiness
      responses:
        '200': { description: Ready for requests, content: { text/plain: { schema: { type: string }, example: "ready\n" } } }
        '503': { description: Shutdown has begun, content: { text/plain: { schema: { type: string }, example: "draining\n" } } }
  /metrics:
    get:
      operationId: metrics
      tags: [operate]
      summary: Metrics for Prometheus
      responses:
        '200':
          description: Every name begins with `lifed_` or `process_`
          content:
            application/openmetrics-text:
              schema: { type: string }
              example: |
                # HELP process_cpu_seconds User and system CPU time
                # TYPE process_cpu_seconds counter
                process_cpu_seconds_total 0.2
  /openapi.yaml:
    get:
      operationId: spec
      tags: [operate]
      summary: This file
      responses:
        '200':
          description: The OpenAPI description
          content:
            application/yaml: {}
  /docs:
    get:
      operationId: docs
      tags: [operate]
      summary: This file, for a browser
      responses:
        '200':
          description: A page that shows the API and can send requests
          content: &page
            text/html: {}
  /:
    get:
      operationId: playground
      tags: [operate]
      summary: The playground
      responses:
        '200': { description: 'A page to draw, run and analyze patterns', content: *page }

components:
  # Defaults are in words: a viewer would put them in the query, where they would override the body.
  parameters:
    generations:
      name: generations
      in: query
      description: &generations How many generations to run. For a picture the default is 0.
      schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 }
    max_generations:
      name: max_generations
      in: query
      description: &max_generations How far to look for a fate. Default 100000.
      schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 }
    census:
      name: census
      in: query
      description: &census Whether to list `objects`. Default true. With false, a fate is given even if its census cannot fit.
      schema: { type: boolean }
    measure:
      name: measure
      in: query
      description: &measure Whether to add the `statistics` of a still life, an oscillator or a spaceship. Default false.
      schema: { type: boolean }
    every:
      name: every
      in: query
      description: &every Generations between frames. Default 1.
      schema: { type: integer, format: int64, minimum: 1, maximum: 1000000000000000000 }
    output:
      name: output
      in: query
      description: The form of the cells in the reply. The default follows the input.
      schema: { $ref: '#/components/schemas/Output' }
    raw:
      name: raw
      in: query
      description: &raw Reply with the bare file, and no JSON around it. Not with `changes`, `measure` or `output=none`, and with `window` only for `output=npy`. Default false.
      schema: { type: boolean }
    window:
      name: window
      in: query
      description: Only this rectangle, as x,y,width,height.
      schema: { type: string, pattern: &window '^-?[0-9]+,-?[0-9]+,[0-9]+,[0-9]+$' }
    pattern:
      name: pattern
      in: query
      description: The text of a pattern file, or a name such as `glider`. With this, the body may be empty.
      schema: { type: string }
    soup:
      name: soup
      in: query
      description: &soup The seed of a random board of `width` and `height`. With this, the body may be empty. A seed gives the same cells in every release.
      schema: { type: integer, format: int64, minimum: 0, maximum: 9223372036854775807 }
    density:
      name: density
      in: query
      description: &density The chance that a cell of a `soup` lives. Default 0.5.
      schema: { type: number, minimum: 0, maximum: 1 }
    changes:
      name: changes
      in: query
      description: &changes Add `born` and `died` to the reply. Default false.
      schema: { type: boolean }
    rule:
      name: rule
      in: query
      description: Such as B36/S23 or HighLife. The default is the file's, else B3/S23.
      schema: { type: string }
    topology:
      name: topology
      in: query
      description: What lies beyond the edge.
      schema: { $ref: '#/components/schemas/Topology' }
    width:
      name: width
      in: query
      description: &width The grid's columns. Give both `width` and `height`, or neither. They set no size on the unbounded plane.
      schema: { type: integer, format: int64, minimum: 0 }
    height:
      name: height
      in: query
      description: &height The grid's rows.
      schema: { type: integer, format: int64, minimum: 0 }
    x:
      name: x
      in: query
      description: The column of the input's top-left corner. Give both `x` and `y`, or neither.
      schema: &coordinate { type: integer, format: int64, minimum: -4000000000000000000, maximum: 4000000000000000000 }
    'y':
      name: 'y'
      in: query
      description: &y The row of the input's top-left corner.
      schema: *coordinate
    generation:
      name: generation
      in: query
      description: &generation Where the counter starts. The default is the file's, else 0. For a picture it needs `generations`, except in a reply.
      schema: &counter { type: integer, format: int64, minimum: 0, maximum: 9000000000000000000 }
    format:
      name: format
      in: query
      description: Default png.
      schema: { $ref: '#/components/schemas/PictureFormat' }
    size:
      name: size
      in: query
      description: &size The most pixels on the longer side. Default 512.
      schema: { type: integer, minimum: 1, maximum: 4096 }
    delay:
      name: delay
      in: query
      description: &delay Milliseconds between a GIF's frames, rounded to tens. Less than 20 is written as 20. Default 100.
      schema: { type: integer, minimum: 0, maximum: 655350 }
    live:
      name: live
      in: query
      description: &live The colour of live cells, as RRGGBB. Default 000000.
      schema: { type: string, pattern: &colour '^#?[0-9A-Fa-f]{6}$' }
    dead:
      name: dead
      in: query
      description: &dead The colour of dead cells, as RRGGBB. Default ffffff.
      schema: { type: string, pattern: *colour }
    grid:
      name: grid
      in: query
      description: &grid The colour of one-pixel lines between the cells and round the view, as RRGGBB. They are drawn only if cells can be 4 pixels or more apart.
      schema: { type: string, pattern: *colour }
    follow:
      name: follow
      in: query
      description: &follow Keep the bounding box of the live cells in the middle of each frame. The view has the largest width and height among the frames, and a margin. Not with `window`. Default false.
      schema: { type: boolean }

  schemas:
    # Each route's body names the replies beside its request. A reply is a valid request anyway, but
    # a generated client sends only the classes that are named.
    NextRequest:
      allOf:
        - $ref: '#/components/schemas/StateInput'
        - properties:
            output: &output
              oneOf: [{ $ref: '#/components/schemas/Output' }, { type: 'null' }]
            raw: &raw-field { description: *raw, type: [boolean, 'null'] }
            changes: &changes-field { description: *changes, type: [boolean, 'null'] }
      unevaluatedProperties: false
    SimulateRequest:
      allOf:
        - $ref: '#/components/schemas/StateInput'
        - properties:
            generations: &generations-field { description: *generations, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 1000000000000000000 }
            output: *output
            raw: *raw-field
            changes: *changes-field
      unevaluatedProperties: false
    AnalyzeRequest:
      allOf:
        - $ref: '#/components/schemas/StateInput'
        - properties:
            max_generations: { description: *max_generations, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 1000000000000000000 }
            census: { description: *census, type: [boolean, 'null'] }
            measure: { description: *measure, type: [boolean, 'null'] }
            output: *output
            raw: *raw-field
      unevaluatedProperties: false
    FramesRequest:
      allOf:
        - $ref: '#/components/schemas/StateInput'
        - properties:
            generations: *generations-field
            every: &every-field { description: *every, $ref: '#/components/schemas/Integer', minimum: 1, maximum: 1000000000000000000 }
            output: *output
            changes: *changes-field
      unevaluatedProperties: false
    RenderRequest:
      allOf:
        - $ref: '#/components/schemas/StateInput'
        - properties:
            generations: *generations-field
            every: *every-field
            format:
              oneOf: [{ $ref: '#/components/schemas/PictureFormat' }, { type: 'null' }]
            size: { description: *size, $ref: '#/components/schemas/Integer', minimum: 1, maximum: 4096 }
            delay: { description: *delay, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 655350 }
            live: { description: *live, type: [string, 'null'], pattern: *colour }
            dead: { description: *dead, type: [string, 'null'], pattern: *colour }
            grid: { description: *grid, type: [string, 'null'], pattern: *colour }
            follow: { description: *follow, type: [boolean, 'null'] }
      unevaluatedProperties: false

    StateInput:
      description: The state that every route takes. It has exactly one of `board`, `cells`, `pattern`, `bits` and `soup`. A bare array is a `board`.
      # The same as `type: [object, array]`, from which generators make no usable class.
      not: { type: [string, number, boolean, 'null'] }
      items: { $ref: '#/components/schemas/Row' }
      properties:
        board:
          description: Rows of cells, all of one length. 1 or true is live, and 0 or false is dead. It may not be larger than the body's `width` and `height`.
          type: [array, 'null']
          items: { $ref: '#/components/schemas/Row' }
        cells:
          description: Live cells as [x, y]. An entry may be repeated, unless all numbers are 0 or 1, which makes it a `board`. A coordinate may be a string, so that JavaScript can send one past 2^53.
          type: [array, 'null']
          items:
            type: array
            items: &whole-or-string { type: [integer, string], pattern: &whole '^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$' }
            minItems: 2
            maxItems: 2
        pattern:
          description: The text of a file in RLE, plaintext, Life 1.05 or 1.06 or macrocell, a table or matrix of 0 and 1, a picture in two symbols, or an apgcode. Or else a name, which is any that a census gives, `R-pentomino`, `acorn`, `glider gun` or `replicator`.
          type: [string, 'null']
        bits:
          description: &bits The rows of a board of `width` and `height`, in padded base64. Each row fills whole bytes, with its first cell in the top bit, as from `numpy.packbits(board, axis=1)`.
          type: [string, 'null']
        soup: { description: *soup, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 9223372036854775807 }
        density: { description: *density, type: [number, string, 'null'], minimum: 0, maximum: 1 }
        rule:
          description: |
            A two-state rule such as `B36/S23`, `HighLife`, `B2-a/S12`, `B2/S34H`, `B13/S012V` or a `MAP`.
            The default is the file's, else `B3/S23`. A suffix names a topology as in Golly: `:P30,20` a
            bounded grid, `:T30,20` a torus, and others as `Topology` lists them.
          type: [string, 'null']
        topology:
          oneOf: [{ $ref: '#/components/schemas/Topology' }, { type: 'null' }]
        width: { description: *width, $ref: '#/components/schemas/Integer', minimum: 0 }
        height: { description: *height, $ref: '#/components/schemas/Integer', minimum: 0 }
        x:
          description: |
            The column of the input's top-left corner. Give both `x` and `y`, or neither. Without them,
            coordinates are kept, and a rectangle starts at (0, 0) on the plane and is centred on a grid.

            In a reply on the plane, a tube or a strip, they only describe the `cells`, which stay where they are.
            In any other body there that has `width` and `height`, they must be the corner of the `cells`.
            To move such cells, give `x` and `y` in the query.
          $ref: '#/components/schemas/Integer'
          minimum: -4000000000000000000
          maximum: 4000000000000000000
        'y': { description: *y, $ref: '#/components/schemas/Integer', minimum: -4000000000000000000, maximum: 4000000000000000000 }
        generation: { description: *generation, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 9000000000000000000 }
        window:
          description: Only this rectangle, as [x, y, width, height] or "x,y,width,height". Cells off a grid are dead.
          type: [array, string, 'null']
          pattern: *window
          items: *whole-or-string
          minItems: 4
          maxItems: 4
        partial: { description: 'Refused if true, so that a window never passes for the whole.', type: [boolean, 'null'] }
        population: { description: 'Marks the body as a reply, whose figures must agree with its board, file or suffix. The value is ignored.' }
        fate: &ignored { description: 'Ignored, so that a reply can be posted back.' }
        period: *ignored
        displacement: *ignored
        objects: *ignored
        growth: *ignored
        statistics: *ignored
        born: *ignored
        died: *ignored
    Row: { type: array, items: { type: [integer, boolean], minimum: 0, maximum: 1 } }
    Integer:
      description: A whole number, which may also be written as `1e6` or in a string.
      type: [integer, string, 'null']
      pattern: *whole
    PatternFile:
      description: A file in RLE, plaintext, Life 1.05 or 1.06 or macrocell, a table or matrix of 0 and 1, a picture in two symbols, an apgcode, a PBM image, a NumPy `.npy` array, or JSON. It may be gzipped. An array of more than two axes is a stack of boards, for `/next`, `/simulate` and `/frames`. With four or more axes, a last axis of 1 is a channel, which the reply keeps.
      type: string
      format: binary

    State:
      description: A result. It has one of `board`, `cells`, `pattern` and `bits`, as `output` says, or none.
      type: object
      required: [generation, population, rule, topology, width, height]
      properties:
        board:
          description: Rows of 0 (dead) and 1 (live), over the whole grid or the bounding box.
          type: array
          items: { type: array, items: { type: integer, minimum: 0, maximum: 1 } }
        cells:
          description: Live cells as [x, y], sorted by y and then by x.
          type: array
          items: { $ref: '#/components/schemas/Point' }
        pattern: { description: 'The text of an RLE, plaintext or macrocell file.', type: string }
        bits: { description: *bits, type: string }
        born:
          description: With `changes`, the cells that live now and did not in the request, or in the line before. Sorted as `cells` are, and within any `window`.
          type: array
          items: { $ref: '#/components/schemas/Point' }
        died:
          description: With `changes`, the cells that lived then and do not now.
          type: array
          items: { $ref: '#/components/schemas/Point' }
        generation: *counter
        population: { description: 'Live cells in all, also outside a window. It can pass 64 bits.', type: integer, minimum: 0 }
        rule: { description: 'The canonical spelling. It has a suffix unless the topology is `bounded`, `torus` or `unbounded`.', type: string }
        topology: { $ref: '#/components/schemas/Topology' }
        x: { description: 'The left column of the window, or of the live cells on the plane, a tube or a strip.', type: integer, format: int64 }
        'y': { description: 'The top row of the window, or of the live cells on the plane, a tube or a strip.', type: integer, format: int64 }
        width: { description: 'Of the window, else the grid, else the bounding box of the live cells.', type: integer, format: int64, minimum: 0 }
        height: { type: integer, format: int64, minimum: 0 }
        partial: { description: 'True if the reply is only a window, and else absent.', type: boolean }
    Analysis:
      allOf:
        - $ref: '#/components/schemas/State'
        - type: object
          required: [fate]
          properties:
            fate:
              description: Later releases may add fates.
              anyOf: [{ $ref: '#/components/schemas/Fate' }, { type: string }]
            period: { description: 'The smallest period of a still life (1), an oscillator or a spaceship.', type: integer, format: int64, minimum: 1 }
            displacement: { description: 'How far a spaceship moves in one period, as [dx, dy].', $ref: '#/components/schemas/Point' }
            objects:
              description: On the unbounded plane, what a decided pattern consists of, by falling count and then by apgcode. Absent with `census=false`, and under a rule that is not isotropic.
              type: array
              items: { $ref: '#/components/schemas/Tally' }
            growth: { $ref: '#/components/schemas/Growth' }
            statistics: { $ref: '#/components/schemas/Statistics' }
    Growth:
      description: The population of an undecided pattern on the plane rose steadily at the end of the run. This is no proof.
      type: object
      required: [period, population]
      properties:
        period: { description: 'The period of a gun or a puffer, or a multiple or a divisor of it.', type: integer, minimum: 1 }
        population: { description: The rise in each period., type: integer, minimum: 1 }
    Statistics:
      description: With `measure=true`, the figures of a still life, an oscillator or a spaceship over one period.
      type: object
      required: [min_population, max_population, heat]
      properties:
        min_population: { type: integer, minimum: 1 }
        max_population: { type: integer, minimum: 1 }
        heat: { description: The mean number of cells that change in a generation., type: number, minimum: 0 }
        volatility: { description: The share of the cells ever alive that are not always alive. A spaceship has none., type: number, minimum: 0, maximum: 1 }
        mod: { description: 'On the plane, the fewest generations after which it is a rotated, reflected or moved copy of itself.', type: integer, format: int64, minimum: 1 }
    Tally:
      description: One kind of object, and how often it occurs.
      type: object
      required: [apgcode, count]
      properties:
        apgcode: { description: The object's code in Catagolue and LifeWiki., type: string }
        name: { description: Only for the common objects of B3/S23., type: string }
        count: { type: integer, format: int64, minimum: 1 }
    Frame:
      description: A frame, or an answer in a batch. Of frames, only the last can be an error.
      oneOf:
        - $ref: '#/components/schemas/State'
        - $ref: '#/components/schemas/StreamError'
    AnalysisLine:
      oneOf:
        - $ref: '#/components/schemas/Analysis'
        - $ref: '#/components/schemas/StreamError'
    StreamError:
      type: object
      required: [error]
      properties:
        error: { $ref: '#/components/schemas/Problem' }

    Point: { type: array, items: { type: integer, format: int64 }, minItems: 2, maxItems: 2 }
    Topology:
      description: |
        `bounded` is a grid with only dead cells beyond its edge, `torus` a grid whose opposite edges
        meet, and `unbounded` the endless plane. The default is that of the rule's suffix; else
        `bounded` if there is a `board`, or `width` and `height`; else `unbounded`.

        The others need their suffix on the rule: `klein_bottle` (`:K30*,20`), `cross_surface`
        (`:C30,20`), `sphere` (`:S30`), `shifted_torus` (`:T30+5,20`), `tube` (`:T0,20`) and `strip` (`:P30,0`).
      type: string
      enum: [bounded, torus, unbounded, klein_bottle, cross_surface, sphere, shifted_torus, tube, strip]
    Output:
      description: |
        The form of the cells in the reply. `rle`, `plaintext` and `macrocell` go in `pattern`, and
        `none` leaves only the figures. By default `cells`, `bits`, macrocell and arrays come back as they
        were sent, anything else that is read as a board as `board`, and the rest as `rle`.

        `npy` is a bare NumPy array of bytes (`application/x-npy`), of the window or else the grid. It is
        not for `/analyze`, a batch or `changes`. With `raw`, `board` is CSV (`text/csv`), `bits` a binary
        PBM (`image/x-portable-bitmap`), `cells` Life 1.06 and the others their own file (`text/plain`).
      type: string
      enum: [board, cells, rle, plaintext, macrocell, bits, npy, none]
    PictureFormat: { description: Default png., type: string, enum: [png, gif] }
    Fate:
      type: string
      enum: [extinct, still_life, oscillator, spaceship, debris, undecided]

    Problem:
      description: An error, as in RFC 9457.
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: { description: '`/docs#` and the code, which that page explains.', type: string, format: uri-reference }
        title: { type: string }
        status: { type: integer, minimum: 400, maximum: 599 }
        code:
          description: Stable, for programs. Later releases may add codes.
          anyOf: [{ $ref: '#/components/schemas/ErrorCode' }, { type: string }]
        detail: { description: 'What is wrong, where, and what to do. The wording may change.', type: string }
        pointer: { description: 'The place of the fault in a JSON body, such as /board/2/1.', type: string }
        batch_line: { description: 'In a batch, the line, element, RLE file or board that is the request, from 1.', type: integer, minimum: 1 }
        line: { description: 'The place of the fault in a file, from 1.', type: integer, minimum: 1 }
        generation: { description: 'For `time_limit`, the counter that the job had reached, where that is known.', type: integer, format: int64, minimum: 0 }
    ErrorCode:
      description: Any unknown path gives 404 `not_found`, and a wrong method 405 `method_not_allowed`.
      type: string
      enum:
        - malformed
        - not_found
        - method_not_allowed
        - request_timeout
        - body_too_large
        - unsupported_encoding
        - not_rectangular
        - invalid_cell
        - invalid_request
        - invalid_pattern
        - unsupported_rule
        - outside_grid
        - too_large
        - time_limit
        - overloaded
        - internal

  responses:
    Picture:
      description: The picture
      content:
        image/png: { schema: { type: string, format: binary } }
        image/gif: { schema: { type: string, format: binary } }
    Malformed:
      description: '`malformed`: an empty body, broken JSON or broken gzip'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#malformed', title: Malformed body, status: 400, code: malformed, detail: 'The input is empty. Send JSON such as {"board": [[0,1],[1,1]]} or a pattern file, or put `pattern` in the query, or `soup`.' }
    RequestTimeout:
      description: '`request_timeout`: the body arrived too slowly'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#request_timeout', title: Body too slow, status: 408, code: request_timeout, detail: 'The body did not arrive in 30s (--client-timeout). Send it faster, or compress it.' }
    BodyTooLarge:
      description: '`body_too_large`: the body is over the limit, after any decompression'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#body_too_large', title: Body too large, status: 413, code: body_too_large, detail: 'After any decompression, the input is larger than 64.0 MiB (--max-body). Send the pattern as RLE or macrocell, which are far shorter than a matrix.' }
    UnsupportedEncoding:
      description: '`unsupported_encoding`: a `Content-Encoding` other than gzip'
      headers:
        Accept-Encoding: { description: 'The encoding that is read: gzip.', required: true, schema: { type: string } }
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#unsupported_encoding', title: Unsupported encoding, status: 415, code: unsupported_encoding, detail: 'The Content-Encoding `br` is not read. Use gzip, or none.' }
    Refused:
      description: |
        The request was read, but cannot be run.

        | `code` | When |
        | --- | --- |
        | `not_rectangular` | A row's length differs from the first row's. |
        | `invalid_cell` | A cell is not 0 or 1, or an entry of `cells` is not two integers. |
        | `invalid_request` | Any other field is missing, unknown, conflicting or of the wrong type. |
        | `invalid_pattern` | A file cannot be read. |
        | `unsupported_rule` | A rule is misspelt, or of a family that is not run; or it has B0 on the unbounded plane. |
        | `outside_grid` | A live cell is outside the grid. |
        | `too_large` | The job cannot fit the memory, the reply limit, the frame limit or the range of numbers; or Golly would misread the `raw` file. |
        | `time_limit` | The job ran out of time, at `generation` if that is known. This depends on load, so a retry may pass. |
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#invalid_cell', title: Invalid cell, status: 422, code: invalid_cell, detail: 'Row 0, column 1 is `2`, but a cell is 0 or 1.', pointer: /board/0/1 }
    Overloaded:
      description: '`overloaded`: there is no room now, so try again'
      headers:
        Retry-After: { description: Seconds to wait., required: true, schema: { type: integer } }
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#overloaded', title: Server overloaded, status: 429, code: overloaded, detail: 'The 256 places for jobs that wait (--queue) are taken. Try again shortly.' }
    Internal:
      description: '`internal`: a bug. The server goes on'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#internal', title: Internal error, status: 500, code: internal, detail: 'The request hit a bug in lifed. Report it with the x-request-id header of this reply.' }
