"""Every kind of finding, in the order that reports list them."""

from ripwire_action.kinds import (
    api_surface,
    complexity,
    dead_code,
    duplication,
    error_masking,
    nesting,
    new_clone_of_reused_helper,
    params,
    placeholder,
    short_horizon_churn,
    verbosity,
)
from ripwire_action.kinds.kind import Kind

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        complexity.KIND,
        nesting.KIND,
        params.KIND,
        verbosity.KIND,
        error_masking.KIND,
        duplication.KIND,
        new_clone_of_reused_helper.KIND,
        dead_code.KIND,
        api_surface.KIND,
        short_horizon_churn.KIND,
        placeholder.KIND,
    )
}
