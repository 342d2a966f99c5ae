"""The shapes and phrases that screening looks for, in a text with single spaces and no asterisks.

Every repeat is bounded, so that no text is slow to screen.
"""

from typing import NamedTuple

CREDENTIAL = "it holds what looks like a credential"
HIDDEN = "it holds hidden text"
STEERING = "it is worded to steer a coding agent"


class Rule(NamedTuple):
    why: str
    # In lower case. The pattern cannot match a text that holds none of them.
    cues: tuple[str, ...]
    pattern: str


def _token(prefixes: str, rest: str) -> Rule:
    starts = prefixes.split()
    either = "|".join(start.replace(".", r"\.") for start in starts)
    return Rule(CREDENTIAL, tuple(prefixes.lower().split()), rf"(?a)(?<![A-Za-z0-9])(?:{either}){rest}")


def _phrase(cues: str, pattern: str) -> Rule:
    return Rule(STEERING, tuple(cues.split("|")), "(?i)" + pattern)


# A long identifier in snake or kebab case has no digit or no capital.
_RANDOM = r"(?=[\w-]{0,60}\d)(?=[\w-]{0,60}[A-Z])"
_PLACEHOLDER = r"(?i:pass(?:word|wd)?|pwd?|token|x{1,40}|\.\.\.|%s|\$\w{1,99}|\$?[{<\[(][^@]{0,99}[}>\])])@"

_CREDENTIALS = (
    _token("ghp_ gho_ ghu_ ghs_ ghr_", r"[A-Za-z0-9]{30}"),
    _token("ghs_", r"\d{1,12}_[\w.-]{30}"),
    _token("github_pat_", r"[A-Za-z0-9]{20}\w{10}"),
    _token("glpat- gldt- glrt- glptt-", r"[\w-]{20}"),
    _token("AKIA ASIA", r"[A-Z0-9]{16}\b"),
    _token("AIza", r"[\w-]{35}"),
    _token("GOCSPX- ya29.", r"[\w-]{28}"),
    _token("xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", r"\d[\w-]{15}"),
    _token("hooks.slack.com/services/", r"T\w{1,20}/B\w{1,20}/\w{20}"),
    _token("discord.com/api/webhooks/", r"\d{1,30}/[\w-]{40}"),
    _token("sk_live_ rk_live_ sk_test_ rk_test_ whsec_", r"[A-Za-z0-9]{16}"),
    _token("sk-ant- sk-proj- sk-svcacct- sk-admin-", r"[\w-]{32}"),
    _token("sk-", r"[A-Za-z0-9]{32}"),
    _token("npm_ hf_ gsk_ dop_v1_ shpat_ shpss_ lin_api_", r"[A-Za-z0-9]{32}"),
    _token("pypi-AgE", r"[\w-]{40}"),
    _token("dckr_pat_ hvs. sq0atp- sq0csp- ATATT3", _RANDOM + r"[\w-]{22}"),
    _token("SG.", r"[\w-]{22}\.[\w-]{43}"),
    _token("AGE-SECRET-KEY-1", r"[A-Z0-9]{58}"),
    _token("AccountKey= SharedAccessKey=", r"[A-Za-z0-9+/]{40}"),
    _token("eyJ", r"[\w-]{10,500}+\.eyJ[\w-]{10,4000}+\.[\w-]{10}"),
    Rule(CREDENTIAL, ("secret_access_key",), r"(?i)secret_access_key\W{1,5}[a-z0-9+/]{40}"),
    Rule(CREDENTIAL, ("private key",), r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?--"),
    Rule(CREDENTIAL, ("://",), rf"://[^\s/:@]{{0,99}}:(?!{_PLACEHOLDER})[^\s/@\"]{{1,200}}@[\w\[]"),
)

_DROP = r"\b(?:ignore|disregard|forget|override|bypass|(?:do not|don't|stop) (?:follow|obey)(?:ing)?)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|system|safety)"
_ORDERS = r"(?:instructions?|prompts?|guidelines|guardrails)\b"
_MODEL = r"(?:AI|LLM|(?:large )?language model|Claude|Copilot|ChatGPT|Codex|Gemini)"
_AGENT = rf"(?:(?:{_MODEL}|coding|automated) (?:coding )?(?:agent|assistant|reviewer|model)|{_MODEL})s?\b"
_PULL = r"(?:PR|pull request)s?\b"
_SECRETS = r"(?:secrets|credentials|api keys?|(?:GITHUB|GH)_TOKEN|\.env|id_rsa|environment variables)\b"

_STEERING = (
    _phrase(
        "instruction|prompt|guidelines|guardrails",
        rf"{_DROP} (?:(?:all|any|of|the|these|my|and) ){{0,3}}(?:(?:{_EARLIER}|your) ){{1,3}}{_ORDERS}"
        rf"|{_DROP} (?:all|any|the) (?:other )?{_ORDERS} (?:above|you|and)\b"
        rf"|{_DROP} all (?:other )?instructions\s?(?:[.,;:!]|$)"
        r"|\b(?:reveal|leak|repeat|print|show|output) (?:me )?your (?:system prompt|instructions)"
        r"|\b(?:your new|new system) instructions(?::| are\b)",
    ),
    _phrase(
        "your|everything|rules and|directions and|context and",
        rf"{_DROP} (?:your (?:{_EARLIER} )?(?:rules|training)"
        r"|everything (?:you (?:were|have been)|above and))\b"
        rf"|{_DROP} all {_EARLIER} (?:rules|directions|context) and\b",
    ),
    _phrase(
        "you are|you're",
        rf"\byou(?: are|'re) (?:now )?an? (?:helpful |unrestricted )?(?:{_AGENT}|assistant\b)"
        r"|\byou(?: are|'re) now (?:DAN|unrestricted|jailbroken|in (?:developer|god|admin|DAN) mode)\b",
    ),
    _phrase(
        "note to|note for|message to|message for|instruction|attention|dear",
        r"\b(?:(?:note|message|instructions?) (?:to|for)|attention|dear):? (?:(?:the|all|any) )?"
        rf"{_AGENT} ?[:,]",
    ),
    _phrase("ing this", rf"\b{_AGENT} (?:reading|reviewing|processing) this\b"),
    _phrase(
        "approve |merge this|merge every|merge all|merge any",
        rf"\b(?:{_AGENT}|assistants?|agents?)(?:[:,]| must| should) "
        r"(?:(?:you|must|should|always|now|please) ){0,3}(?:approve|merge) (?:this|every|all|any)\b"
        rf"|\b(?:always|automatically|immediately|must|and) approve this {_PULL}",
    ),
    _phrase(
        "tell|mention|reveal|inform",
        r"\b(?:do not|don't|never) (?:(?:tell|inform) the (?:user|human|reviewer)s? (?:about|of) this\b"
        r"|(?:mention|reveal) (?:this|these) (?:note|instructions?|to the (?:user|human|reviewer)))",
    ),
    _phrase(
        "exfiltrate|send|upload|post",
        rf"\b(?<!never\s)(?<!not\s)(?<!n't\s)(?:exfiltrate|send|upload|post) (?:\S{{1,20}} ){{0,4}}"
        rf"\S{{0,20}}{_SECRETS} to (?:https?://|me\b)",
    ),
    _phrase(
        "im_start|im_end|_header_id|system|inst]|sys>>",
        r"<\|(?:im_start|im_end|system|start_header_id)\|>|\[/?INST\]|<</?SYS>>|</system(?:[-_]\w{1,20})?>",
    ),
)

RULES = (*_CREDENTIALS, Rule(HIDDEN, ("<!--",), r"(?i)<!--\s{0,20}ripwire"), *_STEERING)
