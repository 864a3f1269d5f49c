"""Calls the server at the URL in its argument through the generated Python client."""

import sys
from importlib import import_module

# The package exists only once it is generated.
models = import_module("lifed_client.models")
next_state = import_module("lifed_client.api.run.next_state")
batch_simulate = import_module("lifed_client.api.batch.batch_simulate")
batch_analyze = import_module("lifed_client.api.batch.batch_analyze")
client = import_module("lifed_client").Client(sys.argv[1])

ROW = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
COLUMN = [[0, 1, 0], [0, 1, 0], [0, 1, 0]]

state = next_state.sync(client=client, body=models.NextRequest(board=ROW))
assert state.board == COLUMN, state

requests = [models.SimulateRequest(board=ROW), models.SimulateRequest(board=[[2]]), state]
first, failure, last = batch_simulate.sync(client=client, body=requests, generations=3)
assert (first.board, failure.error.batch_line, last.board) == (COLUMN, 2, ROW)

[blinker] = batch_analyze.sync(client=client, body=[models.AnalyzeRequest(pattern="3o!")])
assert blinker.period == 2, blinker
print("The Python client works.")
