"""Made-up models, each with its own way of wording a reply."""

import random

WORDS = [first + vowel + "lo" for first in "bcdfghknpt" for vowel in "aeiou"]


def voice(name, variety=0.1, length=24):
    """From a prompt to a reply. `variety` is the share of words that differ from its usual one."""
    chance = random.Random(name)

    def reply(prompt):
        usual = random.Random(f"{name} {prompt}").choices(WORDS, k=length)
        return " ".join(chance.choice(WORDS) if chance.random() < variety else w for w in usual)

    return reply
