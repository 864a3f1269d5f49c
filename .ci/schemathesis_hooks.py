"""Two kinds of request that lifed rightly accepts, though the schema of its body cannot say so."""

from typing import Any

import schemathesis
from schemathesis import Case, HookContext, Response
from schemathesis.core.failures import AcceptedNegativeData, Failure


@schemathesis.hook
def filter_failure(
    context: HookContext, failure: Failure, case: Case[Any], response: Response
) -> bool:
    """Whether a failure counts."""
    if not isinstance(failure, AcceptedNegativeData):
        return True
    # The content of a body decides what it is, so `true` or `1` is a table of one cell.
    if case.body in (True, False):
        return False
    # The query wins over the body, so a field that both have is not read from the body.
    return not (isinstance(case.body, dict) and case.body.keys() & (case.query or {}).keys())
