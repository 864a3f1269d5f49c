"""Tells schemathesis how to send a batch, which the spec describes as a string."""

import schemathesis

schemathesis.serializer.alias("application/x-ndjson", "text/plain")
