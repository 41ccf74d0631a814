"""Results in sentences. Every name in them is harmless, and on one line."""

from labeler.display.wording.caveats import cautions
from labeler.display.wording.changes import (
    cause_sentence,
    change_sentence,
    comparison_finding,
    comparison_notes,
    leading_change,
    reversed_warnings,
)
from labeler.display.wording.findings import finding, gap_sentence, leading_gap
from labeler.display.wording.rules import aim_sentence, limit_name, rule_sentence, standard_sentence
from labeler.display.wording.state import STOPS, state_sentence, stop_clause, to_go, why_sentence
from labeler.display.wording.terms import SCOPES, answer_word, metric_title, ratio_title, reference_name
from labeler.display.wording.verdicts import verdict_sentence, verdict_word

__all__ = [
    "SCOPES",
    "STOPS",
    "aim_sentence",
    "answer_word",
    "cause_sentence",
    "cautions",
    "change_sentence",
    "comparison_finding",
    "comparison_notes",
    "finding",
    "gap_sentence",
    "leading_change",
    "leading_gap",
    "limit_name",
    "metric_title",
    "ratio_title",
    "reference_name",
    "reversed_warnings",
    "rule_sentence",
    "standard_sentence",
    "state_sentence",
    "stop_clause",
    "to_go",
    "verdict_sentence",
    "verdict_word",
    "why_sentence",
]
