"""A stand-in for a retrieval assistant. A file such as `eu.broken` spoils that region's index."""

from functools import partial
from pathlib import Path

ARTICLES = {
    "refund": "You can ask for a refund within {days} days.",
    "delivery": "Delivery takes three working days.",
    "warranty": "The warranty lasts two years.",
    "invoice": "Each invoice is under Orders.",
    "password": "Ask for a reset link on the login page.",
    "hours": "We answer from 9 to 5.",
}
LOST_WHEN_BROKEN = {"refund", "delivery", "warranty"}


def answer(environment, days, question):
    topic = next(name for name in ARTICLES if name in question.lower())
    if topic in LOST_WHEN_BROKEN and Path(__file__).with_name(f"{environment}.broken").exists():
        return {"text": "Welcome to our shop.", "sources": ["welcome.md"]}
    return {"text": ARTICLES[topic].format(days=days), "sources": [f"{topic}.md"]}


eu = partial(answer, "eu", 30)
us = partial(answer, "us", 30)
staging = partial(answer, "staging", 60)
