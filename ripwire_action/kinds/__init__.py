"""Every kind of finding, in the order that reports list them."""

from ripwire_action.kinds import complexity, error_masking, nesting, params, placeholder, verbosity
from ripwire_action.kinds.kind import Kind

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        complexity.KIND,
        nesting.KIND,
        params.KIND,
        verbosity.KIND,
        error_masking.KIND,
        placeholder.KIND,
    )
}
