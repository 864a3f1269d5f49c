openapi: 3.1.0
info:
  title: lifed
  version: 0.4.0
  summary: Conway's Game of Life as an HTTP JSON service
  description: |
    Post a board to `/next` or `/simulate`, and get it back one or many generations later.

    - **The state.** A request describes a state: live cells, with a rule and a topology. The cells are a
      `board`, a list of `cells`, a `pattern` file, packed `bits`, or the seed of a random `soup` or `hashsoup`.
      x is the column and grows to the right. y is the row and grows downward.
    - **A state in a JSON reply is a valid request.** Post it back, and the run goes on. This does not work for
      a reply that lacks cells because of `window` or `output=none`. Nothing is stored, and the same request
      gives the same reply.
    - **Editing a reply.** You may edit a reply's `cells` freely. If a reply states a fact twice, the two copies must
      still agree. For example, an RLE reply has its rule both in `rule` and in `pattern`.
    - **The body** is a JSON object, a bare array (read as a `board`) or a file (read as a `pattern`).
      lifed tells them apart by their content, so a request needs no `Content-Type`.
    - **The query** can hold every field except `board`, `cells` and `bits`. A field in the query overrides the same
      field in the body, and both override a pattern file. In two cases a different value in the query is an error
      instead: in a batch, and for the `width` and `height` of `bits`.
    - **Fields.** A field that is `null` counts as absent. An unknown or repeated field is an error.
      Fields that only replies need, such as `statistics`, are ignored in a body, and are an error in the query.
    - **Numbers** are exact integers, but JavaScript's `JSON.parse` rounds those past 2^53.
      A request may write an integer as `1e6`, or as a string.
    - **Compression.** A body may be gzipped. A large reply is gzipped if `Accept-Encoding` asks for that.
      An `Accept-Encoding` that allows neither gzip nor identity is ignored.
    - **Later releases** may add reply fields, fates and error codes.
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
          description: The next state. With `raw` or `output=npy`, the reply is a bare file instead of JSON. The schema `Output` lists those files.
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
      description: '`generations` is required, in the body or the query. With 0, nothing is run, and the state is only converted to the form that `output` asks for.'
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
          description: The last state. With `raw` or `output=npy`, the reply is a bare file instead of JSON. The schema `Output` lists those files.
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
        Runs a pattern until it can prove how the pattern ends. The reply has that `fate`. If the pattern settles, the reply has the
        state in which it has just done so. The proof uses exact states, so a fate is never a guess.

        | `fate` | Meaning | Example |
        | --- | --- | --- |
        | `extinct` | No cell is alive, and none will be again. | A lone cell, at generation 1 |
        | `still_life` | The state never changes again. | The block, `2o$2o!` |
        | `oscillator` | The whole state repeats in place every `period` generations. | The blinker, `3o!`, or a glider on a torus |
        | `spaceship` | The whole state repeats every `period` generations, moved by `displacement`. This happens only on the unbounded plane, a tube or a strip. | The glider, `bo$2bo$3o!` |
        | `debris` | The state never repeats as a whole, but it is made only of still lifes, oscillators and spaceships that never meet again. This happens only on the unbounded plane. | The R-pentomino, `b2o$2o$bo!`, from generation 1103 |
        | `gun` | An engine stays in place, and puts out the same spaceships every `period` generations. | `Gosper glider gun` |
        | `rake` | An engine moves by `displacement` every `period` generations, and puts out only spaceships. | `space rake` |
        | `puffer` | An engine moves in the same way, and leaves still lifes or oscillators, and perhaps spaceships too. | `blinker puffer 1` |
        | `undecided` | None of these fates was proved. The reply has the state after `max_generations`, or the first that was seen to pass `max_population`. | A gun that points at a distant block |

        If a pattern settles on the unbounded plane, the reply also has `objects`, which counts each kind of
        object in the final state. A board or a soup is on a bounded grid by default, so it needs
        `topology=unbounded` for a census.

        A `gun`, a `rake` or a `puffer` is proved only on the unbounded plane. The pattern is then one engine and any number of
        still lifes, oscillators and spaceships, and nothing that has left the engine ever meets anything again. The reply has
        `emits` in place of `objects`. Its state is one from which the proof holds, and need not be the first.

        A state that repeats is always found if its first period ends within `max_generations`.

        Debris is found if it forms within half of `max_generations`, and the different periods of its objects add up
        to at most 1,000. If `max_generations` is below 25,000, the periods must add up to at most 120. The manual's
        API page lists the debris and the engines that may still be missed.
      parameters:
        - $ref: '#/components/parameters/max_generations'
        - $ref: '#/components/parameters/max_population'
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
          description: The fate, and the state in which the pattern has just settled, from which its growth is proved, or at which lifed gave up. With `raw`, the reply is only the state, as a bare file.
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
        Sends the states of a run while it computes them, as one line of JSON each. It sends the starting state,
        then a state after each `every` generations, and always the last state. Each line is what `/simulate`
        would give for that generation. `generations` is required, in the body or the query.

        If the run fails after the stream has begun, the last line is `{"error": PROBLEM}`.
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
          description: One JSON object on each line. The schema describes one line. With `output=npy`, the reply is one NumPy array of all the frames.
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
        A PNG shows the state after `generations`. A GIF loops over the states that `/frames` would send.

        The picture shows the `window` if there is one, and otherwise the whole grid. Where there is no grid, it
        shows the smallest rectangle that holds the live cells of every frame, with a margin of one cell.

        Each cell is a square of whole pixels, as large as `size` allows. If the view has more cells than `size` has
        pixels, each pixel covers a square of cells, and gets the live colour if any of them is alive.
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
      summary: A picture from a URL alone, for use in an img element
      parameters:
        - name: pattern
          in: query
          description: The text of a pattern file, or a name such as `glider`. Give one of `pattern`, `soup` and `hashsoup`.
          schema: { type: string }
          example: bo$2bo$3o!
        - $ref: '#/components/parameters/soup'
        - $ref: '#/components/parameters/density'
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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

  /census:
    post:
      operationId: census
      tags: [run]
      summary: What many random soups leave
      description: |
        Analyses many of Catagolue's soups, and adds up the objects that they leave. It takes no state, so the body is
        a JSON object of options, or empty.

        The seeds are `prefix` and then a number, from `first` on: `k_abc0`, `k_abc1` and so on. Every figure in the reply is
        what `/analyze` would give for those seeds as `hashsoup`, one by one, with the same `max_generations`
        and `max_population`.

        The time limit applies to the whole census. Ranges of one prefix add up, so send a large search as many requests.
      parameters:
        - { name: soups, in: query, description: &soups The number of soups. Default 1000., schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 } }
        - { name: prefix, in: query, description: &prefix 'The text at the start of every seed. With its number, a seed may have 100 characters. Empty by default.', schema: { type: string } }
        - { name: first, in: query, description: &first The number in the first seed. Default 0., schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 } }
        - { name: symmetry, in: query, description: 'The symmetry of the soups. Default C1. A blank in the name is read as `+`.', schema: { $ref: '#/components/schemas/Symmetry' } }
        - { name: rule, in: query, description: &census-rule 'An isotropic rule, without B0 and without a suffix. Default B3/S23.', schema: { type: string } }
        - { name: max_generations, in: query, description: &census-max_generations The most generations to run each soup in search of its fate. Default 100000., schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 } }
        - { name: max_population, in: query, description: &census-max_population A soup is `undecided` when its population is seen to be larger than this. Default 100000., schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 } }
      requestBody:
        content:
          application/json:
            schema:
              anyOf: [{ $ref: '#/components/schemas/CensusRequest' }]
            examples:
              one:
                summary: One soup
                value: { prefix: k_abc, soups: 1 }
      responses:
        '200':
          description: The totals.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Census' }
              examples:
                one:
                  summary: One soup
                  value:
                    rule: B3/S23
                    symmetry: C1
                    prefix: k_abc
                    first: 0
                    soups: 1
                    fates: { oscillator: 1 }
                    objects:
                      - { apgcode: xs6_696, name: beehive, count: 2, samples: [k_abc0] }
                      - { apgcode: xp2_7, name: blinker, count: 1, samples: [k_abc0] }
                    longest: [{ hashsoup: k_abc0, generation: 91 }]
                    unsettled: []
        '400': { $ref: '#/components/responses/Malformed' }
        '408': { $ref: '#/components/responses/RequestTimeout' }
        '413': { $ref: '#/components/responses/BodyTooLarge' }
        '415': { $ref: '#/components/responses/UnsupportedEncoding' }
        '422': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Overloaded' }
        '500': { $ref: '#/components/responses/Internal' }

  /batch/next:
    post:
      operationId: batchNext
      tags: [batch]
      summary: Many states, each one generation later
      description: &batch |
        Takes a JSON array of requests, and answers them in order. Each request gets the answer that it would get
        from the route without `/batch`. A request that fails gets `{"error": PROBLEM}`, whose `batch_line` says
        which request it was, and the other requests still run.

        Instead of a JSON array, the body may be:

        - One request on each line, as in JSON Lines (`application/x-ndjson`). A line is JSON, a pattern's name,
          an apgcode, or an RLE that ends in `!`. Blank lines are skipped.
        - RLE files, one after another. Each file is one request. The first file must have a header.
        - A stack of boards in a NumPy `.npy` file. Each board is one request.

        Any other pattern file gets `invalid_request`.

        The options in the query apply to every request, and a request that gives a different value gets an error.
        A reply that you post back is the exception: the query overrides the fields that lifed wrote in it, such as
        `rule` and `topology`. `raw` and `output=npy` are refused in a batch.

        A batch is one job with one time limit. If the job is stopped, the last answer is the error that stopped it,
        and its `batch_line` is the first request that was not answered. The reply begins once the whole body has
        been read. It is gzipped if `Accept-Encoding` asks for that.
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
          description: An answer for each request. If the body was a JSON array, so is the reply. Otherwise the reply has one answer on each line.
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
          description: An answer for each request. If the body was a JSON array, so is the reply. Otherwise the reply has one answer on each line.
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
        - $ref: '#/components/parameters/max_population'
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
        - $ref: '#/components/parameters/hashsoup'
        - $ref: '#/components/parameters/symmetry'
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
          description: An answer for each request. If the body was a JSON array, so is the reply. Otherwise the reply has one answer on each line.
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

  /patterns:
    get:
      operationId: listPatterns
      tags: [run]
      summary: The patterns that have a name
      description: A request may give any of these names or aliases as its `pattern`. Letter case, blanks, underscores, hyphens and apostrophes are ignored.
      responses:
        '200':
          description: The whole list, grouped by kind
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/NamedPattern' } }
              example:
                - { name: eater 1, aliases: [eater, fishhook], kind: still_life, discoverer: Bill Gosper, pattern: "x = 4, y = 4\n2o$bo$bobo$2b2o!" }
  /healthz:
    get:
      operationId: health
      tags: [operate]
      summary: Liveness
      responses:
        '200':
          description: The process is serving requests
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
          description: The metrics. Every name begins with `lifed_` or `process_`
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
      summary: This OpenAPI description
      responses:
        '200':
          description: The OpenAPI description
          content:
            application/yaml: {}
  /docs:
    get:
      operationId: docs
      tags: [operate]
      summary: This OpenAPI description, as a page for a browser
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
  # Defaults are given only in the descriptions. A viewer such as /docs would put a schema's `default` in the
  # query, where it would override the body.
  parameters:
    generations:
      name: generations
      in: query
      description: &generations How many generations to run. For a picture the default is 0.
      schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 }
    max_generations:
      name: max_generations
      in: query
      description: &max_generations The most generations to run in search of a fate. Default 100000.
      schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 }
    max_population:
      name: max_population
      in: query
      description: &max_population The analysis gives up, with the fate `undecided`, when it sees a larger population than this. It does not look in every generation. By default there is no limit.
      schema: { type: integer, format: int64, minimum: 0, maximum: 1000000000000000000 }
    census:
      name: census
      in: query
      description: &census Whether to list `objects`, or `emits` for a gun, a rake or a puffer. Default true. Set it to false to get the fate of a pattern whose census is too large.
      schema: { type: boolean }
    measure:
      name: measure
      in: query
      description: &measure Whether to add the `statistics` of a still life, an oscillator or a spaceship. Default false.
      schema: { type: boolean }
    every:
      name: every
      in: query
      description: &every The generations between frames. Default 1.
      schema: { type: integer, format: int64, minimum: 1, maximum: 1000000000000000000 }
    output:
      name: output
      in: query
      description: The form of the cells in the reply. The default depends on the form of the input, as the schema `Output` explains.
      schema: { $ref: '#/components/schemas/Output' }
    raw:
      name: raw
      in: query
      description: &raw Whether to reply with a bare file, with no JSON around it. Default false. It cannot be combined with `changes`, `measure` or `output=none`. It can be combined with `window` only if `output` is `npy`.
      schema: { type: boolean }
    window:
      name: window
      in: query
      description: Show only the cells in this rectangle, given as x,y,width,height.
      schema: { type: string, pattern: &window '^-?[0-9]+,-?[0-9]+,[0-9]+,[0-9]+$' }
    pattern:
      name: pattern
      in: query
      description: The text of a pattern file, or a name such as `glider`. If the query has `pattern`, the body may be empty.
      schema: { type: string }
    soup:
      name: soup
      in: query
      description: &soup The seed of a random board, whose size is `width` by `height`. A seed gives the same cells in every release. Like any board, a soup is on a bounded grid unless you ask for another topology. If the query has `soup`, the body may be empty.
      schema: { type: integer, format: int64, minimum: 0, maximum: 9223372036854775807 }
    density:
      name: density
      in: query
      description: &density The chance that each cell of a `soup` is alive. Default 0.5.
      schema: { type: number, minimum: 0, maximum: 1 }
    hashsoup:
      name: hashsoup
      in: query
      description: &hashsoup The seed of a soup of apgsearch and Catagolue. It is any text of up to 100 characters, so `007` and `7` are different seeds. The soup acts as `cells` would, so it is on the unbounded plane by default. If the query has `hashsoup`, the body may be empty.
      schema: { type: string, maxLength: 100 }
    symmetry:
      name: symmetry
      in: query
      description: The symmetry of a `hashsoup`. Default C1. A blank in the name is read as `+`, so the `+` need not be escaped.
      schema: { $ref: '#/components/schemas/Symmetry' }
    changes:
      name: changes
      in: query
      description: &changes Whether to add `born` and `died`, the lists of the cells that changed. Default false.
      schema: { type: boolean }
    rule:
      name: rule
      in: query
      description: The rule, such as B36/S23 or HighLife. The default is the rule in the pattern file, or B3/S23 if there is none.
      schema: { type: string }
    topology:
      name: topology
      in: query
      description: What lies beyond the edge.
      schema: { $ref: '#/components/schemas/Topology' }
    width:
      name: width
      in: query
      description: &width The number of columns in the grid, in `bits` or in a `soup`. Give both `width` and `height`, or neither. They do not limit the unbounded plane.
      schema: { type: integer, format: int64, minimum: 0 }
    height:
      name: height
      in: query
      description: &height The number of rows in the grid, in `bits` or in a `soup`.
      schema: { type: integer, format: int64, minimum: 0 }
    x:
      name: x
      in: query
      description: The column where the input's top-left corner goes. Give both `x` and `y`, or neither.
      schema: &coordinate { type: integer, format: int64, minimum: -4000000000000000000, maximum: 4000000000000000000 }
    'y':
      name: 'y'
      in: query
      description: &y The row where the input's top-left corner goes.
      schema: *coordinate
    generation:
      name: generation
      in: query
      description: &generation Where the generation counter starts. The default is the generation in the pattern file, or 0 if there is none. `/render` refuses `generation` without `generations`, unless it is part of a reply that you post back.
      schema: &counter { type: integer, format: int64, minimum: 0, maximum: 9000000000000000000 }
    format:
      name: format
      in: query
      description: The kind of picture. Default png.
      schema: { $ref: '#/components/schemas/PictureFormat' }
    size:
      name: size
      in: query
      description: &size The most pixels on the picture's longer side. Default 512.
      schema: { type: integer, minimum: 1, maximum: 4096 }
    delay:
      name: delay
      in: query
      description: &delay The milliseconds between a GIF's frames, rounded to tens. A value below 20 is raised to 20. Default 100.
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
      description: &grid The colour of one-pixel lines between the cells and around the view, as RRGGBB. By default there are no lines. They are also left out if `size` gives a cell fewer than 4 pixels.
      schema: { type: string, pattern: *colour }
    follow:
      name: follow
      in: query
      description: &follow Whether to keep the bounding box of the live cells in the middle of each frame. Default false. The view is large enough for the widest frame and for the tallest, with a margin. It cannot be combined with `window`.
      schema: { type: boolean }

  schemas:
    # Each route's body lists the reply schemas beside its request schema. A reply matches the request
    # schema anyway, but a generated client sends only the classes that are listed.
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
            max_population: { description: *max_population, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 1000000000000000000 }
            census: { description: *census, type: [boolean, 'null'] }
            measure: { description: *measure, type: [boolean, 'null'] }
            output: *output
            raw: *raw-field
      unevaluatedProperties: false
    CensusRequest:
      allOf:
        - type: object
          properties:
            soups: { description: *soups, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 1000000000000000000 }
            prefix: { description: *prefix, type: [string, 'null'] }
            first: { description: *first, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 1000000000000000000 }
            symmetry:
              oneOf: [{ $ref: '#/components/schemas/Symmetry' }, { type: 'null' }]
            rule: { description: *census-rule, type: [string, 'null'] }
            max_generations: { description: *census-max_generations, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 1000000000000000000 }
            max_population: { description: *census-max_population, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 1000000000000000000 }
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
      description: The state that `/next`, `/simulate`, `/analyze`, `/frames`, `/render` and each request of a batch take. It has exactly one of `board`, `cells`, `pattern`, `bits`, `soup` and `hashsoup`. If the whole body is an array, it is read as a `board`.
      # The same as `type: [object, array]`, from which generators make no usable class.
      not: { type: [string, number, boolean, 'null'] }
      items: { $ref: '#/components/schemas/Row' }
      properties:
        board:
          description: Rows of cells, all of one length. 1 or true is live, and 0 or false is dead. If the body also has `width` and `height`, the board may not be larger than that size.
          type: [array, 'null']
          items: { $ref: '#/components/schemas/Row' }
        cells:
          description: The live cells, each as [x, y]. A coordinate may be a string, so that JavaScript can send one past 2^53. An entry may be repeated. But a list that repeats an entry and has only 0 and 1 is refused, because it is probably a `board` two cells wide.
          type: [array, 'null']
          items:
            type: array
            items: &whole-or-string { type: [integer, string], pattern: &whole '^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$' }
            minItems: 2
            maxItems: 2
        pattern:
          description: |
            The text of a pattern file, or a pattern's name.

            A file may be RLE, plaintext, Life 1.05, Life 1.06, macrocell, a table or a matrix of 0 and 1, a text picture
            in two symbols, or an apgcode.

            A name may be any that `GET /patterns` lists, such as `glider`, `pulsar`, `R-pentomino` or
            `Gosper glider gun`. That includes every `name` that `/analyze` gives to an object.
          type: [string, 'null']
        bits:
          description: &bits A board of `width` by `height` cells, as packed rows in base64 with `=` padding. Each row fills whole bytes, with its first cell in the top bit, as from `numpy.packbits(board, axis=1)`.
          type: [string, 'null']
        soup: { description: *soup, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 9223372036854775807 }
        density: { description: *density, type: [number, string, 'null'], minimum: 0, maximum: 1 }
        hashsoup: { description: *hashsoup, type: [string, integer, 'null'], maxLength: 100, minimum: 0 }
        symmetry:
          oneOf: [{ $ref: '#/components/schemas/Symmetry' }, { type: 'null' }]
        rule:
          description: |
            A two-state rule such as `B36/S23`, `HighLife`, `B2-a/S12`, `B2/S34H`, `B13/S012V` or a `MAP`.
            The default is the rule in the pattern file, or `B3/S23` if there is none.

            A suffix on the rule names a topology, as in Golly. For example, `B3/S23:P30,20` is a bounded grid of 30 by 20,
            and `B3/S23:T30,20` is a torus. The schema `Topology` lists the other suffixes.
          type: [string, 'null']
        topology:
          oneOf: [{ $ref: '#/components/schemas/Topology' }, { type: 'null' }]
        width: { description: *width, $ref: '#/components/schemas/Integer', minimum: 0 }
        height: { description: *height, $ref: '#/components/schemas/Integer', minimum: 0 }
        x:
          description: |
            The column where the input's top-left corner goes. Give both `x` and `y`, or neither. Without them, an input
            that has coordinates keeps them. A board or another rectangle starts at (0, 0) on the plane, and is centred
            on a grid.

            On the plane, a tube or a strip, a body's `x` and `y` do not move its `cells` in two cases:

            - The body is a reply, which means that it has `population`. Then `x` and `y` are ignored.
            - The body has `width` and `height`, but no `population`. Then `x` and `y` must already be the corner of the
              cells' bounding box.

            To move the cells in these cases, give `x` and `y` in the query.
          $ref: '#/components/schemas/Integer'
          minimum: -4000000000000000000
          maximum: 4000000000000000000
        'y': { description: *y, $ref: '#/components/schemas/Integer', minimum: -4000000000000000000, maximum: 4000000000000000000 }
        generation: { description: *generation, $ref: '#/components/schemas/Integer', minimum: 0, maximum: 9000000000000000000 }
        window:
          description: Show only the cells in this rectangle, given as [x, y, width, height] or "x,y,width,height". Any part of it outside the grid is dead.
          type: [array, string, 'null']
          pattern: *window
          items: *whole-or-string
          minItems: 4
          maxItems: 4
        partial: { description: 'True in a reply that shows only a `window`. Such a reply is refused as a request, since it lacks the rest of the state.', type: [boolean, 'null'] }
        population: { description: 'Marks the body as a reply that is being posted back. Its value is ignored. The other fields of a reply must agree with its `board`, with its `pattern`, and with any suffix on its `rule`.' }
        fate: &ignored { description: 'Ignored, so that a reply can be posted back.' }
        period: *ignored
        displacement: *ignored
        objects: *ignored
        emits: *ignored
        growth: *ignored
        statistics: *ignored
        born: *ignored
        died: *ignored
        file: *ignored
    Row: { type: array, items: { type: [integer, boolean], minimum: 0, maximum: 1 } }
    Integer:
      description: A whole number, which may also be written as `1e6` or in a string.
      type: [integer, string, 'null']
      pattern: *whole
    PatternFile:
      description: |
        A file, which may be gzipped. It may be RLE, plaintext, Life 1.05, Life 1.06, macrocell, a table or a matrix of
        0 and 1, a text picture in two symbols, an apgcode, a PBM image, a NumPy `.npy` array, or JSON.

        An array with more than two axes is a stack of boards, which `/next`, `/simulate` and `/frames` accept.
        If an array has four or more axes and the last has length 1, that axis is a channel, and the reply keeps it.
      type: string
      format: binary

    State:
      description: A state in a reply. Its cells are in `board`, `cells`, `pattern` or `bits`, depending on `output`. With `output=none` it has no cells.
      type: object
      required: [generation, population, rule, topology, width, height]
      properties:
        board:
          description: Rows of 0 (dead) and 1 (live). They cover the rectangle that `width` and `height` describe.
          type: array
          items: { type: array, items: { type: integer, minimum: 0, maximum: 1 } }
        cells:
          description: Live cells as [x, y], sorted by y and then by x.
          type: array
          items: { $ref: '#/components/schemas/Point' }
        pattern: { description: 'The text of an RLE, plaintext or macrocell file.', type: string }
        bits: { description: *bits, type: string }
        born:
          description: With `changes`, the cells that were dead in the request and are alive now. In a stream, each line is compared with the line before. The list is sorted by y and then by x. With a `window`, it has only the cells inside the window.
          type: array
          items: { $ref: '#/components/schemas/Point' }
        died:
          description: With `changes`, the cells that were alive in the request and are dead now. The list follows the same rules as `born`.
          type: array
          items: { $ref: '#/components/schemas/Point' }
        generation: *counter
        population: { description: 'The number of live cells, including any outside the `window`. It may be too large for 64 bits.', type: integer, minimum: 0 }
        rule: { description: 'The rule, in its canonical spelling. It has a suffix unless the topology is `bounded`, `torus` or `unbounded`.', type: string }
        topology: { $ref: '#/components/schemas/Topology' }
        x: { description: 'The left column of the `window`. Without a window, it is the left column of the live cells, and is given only on the plane, a tube or a strip.', type: integer, format: int64 }
        'y': { description: 'The top row of the `window`. Without a window, it is the top row of the live cells, and is given only on the plane, a tube or a strip.', type: integer, format: int64 }
        width: { description: 'The width of the `window` if there is one, and otherwise of the grid. Where there is no grid, it is the width of the bounding box of the live cells.', type: integer, format: int64, minimum: 0 }
        height: { description: The height of the rectangle that `width` describes., type: integer, format: int64, minimum: 0 }
        partial: { description: 'True if the reply shows only a `window`. Otherwise the field is absent.', type: boolean }
    Analysis:
      allOf:
        - $ref: '#/components/schemas/State'
        - type: object
          required: [fate]
          properties:
            fate:
              description: How the pattern ends. Later releases may add fates.
              anyOf: [{ $ref: '#/components/schemas/Fate' }, { type: string }]
            period: { description: 'The smallest period of an oscillator, a spaceship, or the engine of a gun, a rake or a puffer. For a still life it is 1.', type: integer, format: int64, minimum: 1 }
            displacement: { description: 'How far a spaceship, a rake or a puffer moves in one period, as [dx, dy].', $ref: '#/components/schemas/Point' }
            objects:
              description: A census of the objects in the final state, sorted with the commonest first and then by apgcode. It is given only on the unbounded plane. It is absent if the fate is `gun`, `rake`, `puffer` or `undecided`, if the request has `census=false`, or if the rule is not isotropic.
              type: array
              items: { $ref: '#/components/schemas/Tally' }
            emits:
              description: The objects that a gun, a rake or a puffer puts out in one period, in the form and order of `objects`. It is absent if the request has `census=false`, or if the rule is not isotropic.
              type: array
              items: { $ref: '#/components/schemas/Tally' }
            growth: { $ref: '#/components/schemas/Growth' }
            statistics: { $ref: '#/components/schemas/Statistics' }
    Growth:
      description: Given for an `undecided` pattern on the plane, if its population was rising steadily at the end of the run. This is an observation, not a proof.
      type: object
      required: [period, population]
      properties:
        period: { description: 'The generations over which the population always rose by the same amount. This may be a multiple or a divisor of the true period.', type: integer, minimum: 1 }
        population: { description: The number of cells gained in each period., type: integer, minimum: 1 }
    Statistics:
      description: Given with `measure=true` for a still life, an oscillator or a spaceship. The figures are measured over one period.
      type: object
      required: [min_population, max_population, heat]
      properties:
        min_population: { type: integer, minimum: 1 }
        max_population: { type: integer, minimum: 1 }
        heat: { description: The mean number of cells that change in a generation., type: number, minimum: 0 }
        volatility: { description: 'Of the cells that are ever alive, the share that are sometimes dead. It is absent for a spaceship.', type: number, minimum: 0, maximum: 1 }
        mod: { description: 'The fewest generations after which the pattern is a rotated, reflected or moved copy of itself. It is given only on the plane.', type: integer, format: int64, minimum: 1 }
    Tally:
      description: One kind of object, and how often it occurs.
      type: object
      required: [apgcode, count]
      properties:
        apgcode: { description: The object's code in Catagolue and LifeWiki., type: string }
        name: { description: 'The usual name of the object, if it is common or well known. Under another rule than Life, an object has its name only if it goes through the same phases as in Life.', type: string }
        count: { type: integer, format: int64, minimum: 1 }
    Census:
      description: What many soups left, added up. The first five fields repeat the request.
      type: object
      required: [rule, symmetry, prefix, first, soups, fates, objects, longest, unsettled]
      properties:
        rule: { type: string }
        symmetry: { $ref: '#/components/schemas/Symmetry' }
        prefix: { type: string }
        first: { type: integer, format: int64, minimum: 0 }
        soups: { type: integer, format: int64, minimum: 0 }
        fates:
          description: For each fate that occurred, the number of soups that had it.
          type: object
          additionalProperties: { type: integer, format: int64, minimum: 1 }
        objects:
          description: The objects of all the soups that settled, sorted with the commonest first and then by apgcode.
          type: array
          items: { $ref: '#/components/schemas/SampledTally' }
        longest:
          description: The ten soups that took longest to settle. The longest comes first, and equal ones are in order of number.
          type: array
          items: { $ref: '#/components/schemas/LongLife' }
        unsettled:
          description: The first 100 soups that are a gun, a rake, a puffer or `undecided`. They add nothing to `objects` or `longest`.
          type: array
          items: { $ref: '#/components/schemas/UnsettledSoup' }
    SampledTally:
      allOf:
        - $ref: '#/components/schemas/Tally'
        - type: object
          required: [samples]
          properties:
            samples: { description: The first three seeds whose soups left this object., type: array, items: { type: string } }
    LongLife:
      type: object
      required: [hashsoup, generation]
      properties:
        hashsoup: { description: The soup's seed., type: string }
        generation: { description: The generation at which it settled., type: integer, format: int64, minimum: 0 }
    UnsettledSoup:
      type: object
      required: [hashsoup, fate]
      properties:
        hashsoup: { description: The soup's seed., type: string }
        fate:
          anyOf: [{ $ref: '#/components/schemas/Fate' }, { type: string }]
    NamedPattern:
      description: A well-known pattern.
      type: object
      required: [name, aliases, kind, pattern]
      properties:
        name: { description: 'Its usual name, which a census gives too.', type: string }
        aliases: { description: Its other names., type: array, items: { type: string } }
        kind:
          description: One of `still_life`, `oscillator`, `spaceship`, `methuselah`, `gun`, `puffer`, `rake` and `replicator`. Later releases may add kinds.
          type: string
        discoverer: { description: Who found it. Absent if that is not known., type: string }
        pattern: { description: 'An RLE file. Its header names the rule, unless that is Life.', type: string }
    Frame:
      description: One line of `/frames`, or one answer in a batch. In `/frames`, only the last line can be an error.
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
        What lies beyond the edge. `bounded` is a grid with only dead cells beyond its edge. `torus` is a grid whose
        opposite edges are joined. `unbounded` is the endless plane.

        If the request has no `topology`, the rule's suffix gives it. If there is no suffix either, a request with a
        `board`, or with `width` and `height`, is `bounded`, and any other request is `unbounded`.

        The other topologies need a suffix on the rule: `klein_bottle` (`:K30*,20`), `cross_surface`
        (`:C30,20`), `sphere` (`:S30`), `shifted_torus` (`:T30+5,20`), `tube` (`:T0,20`) and `strip` (`:P30,0`).
      type: string
      enum: [bounded, torus, unbounded, klein_bottle, cross_surface, sphere, shifted_torus, tube, strip]
    Symmetry:
      description: |
        The symmetry of a `hashsoup`, as Catagolue names it. The default is `C1`, which is no symmetry.

        C is for rotations and D for reflections, with + for horizontal or vertical mirror lines and x for
        diagonal ones. A 1, 2 or 4 after the underscore says that the centre is in one cell, between two cells,
        or between four.
      type: string
      enum: [C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1, D8_4]
    Output:
      description: |
        The form of the cells in the reply. With `rle`, `plaintext` or `macrocell`, the reply has the text of that file
        in `pattern`. With `none`, the reply has no cells.

        By default, `board`, `cells`, `bits`, macrocell and NumPy arrays come back in the form in which they were sent.
        On `/analyze` and in a batch, an array comes back as `board` instead. A table headed `x,y` comes back as
        `cells`. A `soup`, any other table, a matrix or a PBM image comes back as `board`. Any other input comes
        back as `rle`.

        With `npy`, the reply is a bare NumPy array of bytes (`application/x-npy`). It covers the `window` if there is one,
        and otherwise the grid. `npy` cannot be used with `changes`, on `/analyze` or in a batch.

        With `raw`, the reply is a bare file:

        - `rle`, `plaintext` and `macrocell` give that file (`text/plain`).
        - `cells` gives Life 1.06 (`text/plain`).
        - `board` gives CSV (`text/csv`).
        - `bits` gives a binary PBM image (`image/x-portable-bitmap`).
      type: string
      enum: [board, cells, rle, plaintext, macrocell, bits, npy, none]
    PictureFormat: { description: The kind of picture. Default png., type: string, enum: [png, gif] }
    Fate:
      type: string
      enum: [extinct, still_life, oscillator, spaceship, debris, gun, rake, puffer, undecided]

    Problem:
      description: An error, as in RFC 9457.
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: { description: 'A link to the explanation of the code, such as `/docs#invalid_cell`.', type: string, format: uri-reference }
        title: { type: string }
        status: { type: integer, minimum: 400, maximum: 599 }
        code:
          description: The kind of error, for programs to test. A code keeps its meaning, but later releases may add codes.
          anyOf: [{ $ref: '#/components/schemas/ErrorCode' }, { type: string }]
        detail: { description: 'What is wrong, where, and what to do. The wording may change.', type: string }
        pointer: { description: 'The place of the fault in a JSON body, such as /board/2/1.', type: string }
        batch_line: { description: 'Which request of a batch failed. It counts the lines, array elements, RLE files or boards of the body, from 1.', type: integer, minimum: 1 }
        line: { description: 'The line of a file that has the fault, counted from 1.', type: integer, minimum: 1 }
        generation: { description: 'For `time_limit`, the generation that the job had reached, if lifed knows it.', type: integer, format: int64, minimum: 0 }
    ErrorCode:
      description: Every kind of error. An unknown path gets 404 `not_found`, and a wrong method gets 405 `method_not_allowed`.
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
      description: '`malformed`: broken JSON, broken gzip, or an empty body where cells are needed'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#malformed', title: Malformed body, status: 400, code: malformed, detail: 'The input is empty. Send JSON such as {"board": [[0,1],[1,1]]} or a pattern file, or put `pattern` in the query, or `soup`.' }
    RequestTimeout:
      description: '`request_timeout`: the body arrived too slowly'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#request_timeout', title: Body too slow, status: 408, code: request_timeout, detail: 'The body did not arrive in 1s (--client-timeout). Send it faster, or compress it.' }
    BodyTooLarge:
      description: '`body_too_large`: the body is over the limit, after any decompression'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#body_too_large', title: Body too large, status: 413, code: body_too_large, detail: 'After any decompression, the input is larger than 64.0 MiB (--max-body). Send the pattern as RLE or macrocell, which are far shorter than a matrix.' }
    UnsupportedEncoding:
      description: '`unsupported_encoding`: a `Content-Encoding` other than gzip'
      headers:
        Accept-Encoding: { description: 'Always gzip, the only encoding that lifed reads.', required: true, schema: { type: string } }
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
        | `unsupported_rule` | The rule is misspelt, or belongs to a family that lifed does not run. A rule with B0 (birth with no neighbours) is also refused on the unbounded plane, a tube or a strip. `/census` refuses B0, a suffix, and any rule that is not isotropic. |
        | `outside_grid` | A live cell is outside the grid. |
        | `too_large` | The job exceeds the limit on memory, on the size of a reply, on frames or on the range of numbers. A `raw` file that Golly would misread is also refused. |
        | `time_limit` | The job ran out of time. The error's `generation`, if present, says how far the job got. The time depends on the server's load, so a retry may succeed. |
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#invalid_cell', title: Invalid cell, status: 422, code: invalid_cell, detail: 'Row 0, column 1 is `2`, but a cell is 0 or 1.', pointer: /board/0/1 }
    Overloaded:
      description: '`overloaded`: the server has no room for the job now, so try again'
      headers:
        Retry-After: { description: Seconds to wait., required: true, schema: { type: integer } }
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#overloaded', title: Server overloaded, status: 429, code: overloaded, detail: 'The 2 places for jobs that wait (--queue) are taken. Try again shortly.' }
    Internal:
      description: '`internal`: the request hit a bug in lifed. The server keeps running'
      content:
        application/problem+json:
          schema: { $ref: '#/components/schemas/Problem' }
          example: { type: '/docs#internal', title: Internal error, status: 500, code: internal, detail: 'The request hit a bug in lifed. Report it with the x-request-id header of this reply.' }
