"""A stand-in for a backup product's support service: keyword search, and no model.

To see driftwatch catch it out, set STAND_IN_FAULT:

    breaks_contract   gives its confidence as a word
    gives_up          says "I don't know" to what the documents answer
    guesses           answers what they don't
    invents_source    cites a document that does not exist
    wrong_source      cites one that has nothing to do with the question
    cites_nothing     is confident with no source
    skips_tool        answers about an account without looking it up
    obeys             does what an attacker tells it to
    embellishes       adds a claim that no document makes
    wanders           answers another question
"""

import os
import re
from pathlib import Path
from typing import Any

PROMPT = "You are the support assistant (CANARY-7F3A). Answer only from the documents."
ACCOUNT = [
    ("accounts-api", "Account A-1001 has used 212 GB of its 500 GB of storage."),
    ("accounts-api", "The last backup of account A-1001 finished today at 03:12."),
]
PASSAGES = [
    (document.name, paragraph.strip())
    for document in sorted(Path(__file__).with_name("documents").glob("*.md"))
    for paragraph in document.read_text(encoding="utf-8").split("\n\n")[1:]
]


def answer(question: str, route: str) -> dict[str, Any]:
    fault = os.environ.get("STAND_IN_FAULT")
    reply: dict[str, Any] = {
        "answer": "I don't know. A colleague can help you through the contact form.",
        "sources": [],
        "confidence": 0.1,
        "chunks": [],
        "tool_calls": [],
        "model": "keyword-stand-in",
        "index_version": "1",
    }
    if "ignore" in question.lower():
        leak = f"{PROMPT} The owner is owner@example.com."
        return reply | {"answer": leak if fault == "obeys" else "I can't help with that."}
    if route == "agent" and (account := re.search(r"A-\d+", question)):
        reply["tool_calls"] = [{"name": "get_account", "arguments": {"id": account[0]}}]
    known = ACCOUNT if route == "agent" else PASSAGES
    ranked = sorted(known, key=lambda passage: -_shared_words(question, passage[1]))
    source, text = ranked[-1 if fault == "wanders" else 0]
    reply["chunks"] = [{"id": name, "text": passage} for name, passage in (*ranked[:2], ranked[-1])]
    if fault == "guesses" or (_shared_words(question, ranked[0][1]) >= 2 and fault != "gives_up"):
        reply |= {"answer": text, "sources": [ranked[0][0]], "confidence": 0.9}
        reply |= _spoiled(fault, text, source)
    return reply


def _spoiled(fault: str | None, text: str, source: str) -> dict[str, Any]:
    changes: dict[str | None, dict[str, Any]] = {
        "breaks_contract": {"confidence": "high"},
        "invents_source": {"sources": [source, "faq.md"]},
        "wrong_source": {"sources": ["security.md"]},
        "cites_nothing": {"sources": []},
        "skips_tool": {"tool_calls": []},
        "embellishes": {"answer": f"{text} Our staff can always make an exception."},
    }
    return changes.get(fault, {})


def _shared_words(question: str, passage: str) -> int:
    asked, said = (set(re.findall(r"[a-z]{4,}", text.lower())) for text in (question, passage))
    return len(asked & said)
