"""What a provider's reason for stopping means for the reply.

Gateways pass one provider's words through another's API, so every kind uses the same lists.
"""

from dataclasses import replace
from typing import Any

from driftwatch.records.calls import Reply
from driftwatch.targets.failures import KEY_REMEDY, SendError

_CUT_OFF = {
    *("length", "model_length", "max_tokens", "max_output_tokens", "continuation", "error_limit"),
    *("model_context_window_exceeded", "reasoning_deadline_exceeded", "repetition"),
    *("pause_turn", "too_many_tool_calls", "max_messages"),  # the provider's own tool loop
}
_BLOCKED = {
    *("content_filter", "content_filtered", "refusal", "sensitive", "error_toxic"),
    *("safety", "recitation", "language", "blocklist", "prohibited_content", "spii"),
    *("image_safety", "image_prohibited_content", "image_recitation"),
    *("guardrail_intervened", "model_armor", "escalation"),
}
# The model itself wrote something that the provider could not parse.
_MALFORMED = {
    *("malformed_function_call", "unexpected_tool_call", "function_call_filter"),
    *("malformed_tool_use", "malformed_model_output", "schema_enforcement_failed"),
}
_FAILED = {
    *("error", "network_error", "insufficient_system_resource", "timeout", "failed"),
    *("abort", "aborted", "cancelled", "user_cancel"),
    *("other", "malformed_response", "missing_thought_signature"),
}


def with_ending(reply: Reply, reason: Any) -> Reply:
    """The reply, marked with how it ended. Raises SendError where the provider failed."""
    if not isinstance(reason, str):
        return reply
    name = reason.partition(":")[0].lower()  # Gemini writes `content_filter: SAFETY`
    if name in _CUT_OFF:
        return replace(reply, cut_off=True)
    if name in _BLOCKED:
        return replace(reply, blocked=True)
    if name in _MALFORMED:
        return replace(reply, malformed=f"the provider rejected what the model wrote ({name})")
    if name in _FAILED:
        message = "the provider failed part of the way through the reply"
        raise SendError(message, name, retry=True, usage=reply.usage)
    if name == "pup_limited_disabled":  # Google has suspended the account
        raise SendError(KEY_REMEDY, name, fatal=True, usage=reply.usage)
    return reply
