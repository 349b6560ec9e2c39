"""How much personal data is replaced, and how many ordinary questions are changed.

    pip install --no-deps faker presidio-evaluator
    python bench/traffic_personal.py BANKING77.jsonl

The texts are Presidio's evaluation templates (Microsoft, MIT). They are filled from the identities
that come with them and from Faker, so each value's kind and place is known.
"""

import csv
import json
import random
import re
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import rig
from faker import Faker

from driftwatch.traffic.personal import Scrubber

WANTED = {"email": 98, "credit_card_number": 98, "iban": 98, "ip_address": 98, "phone_number": 85}


def labelled(count):
    """Each text, with its personal values by kind."""
    data = Path(find_spec("presidio_evaluator").origin).parent / "data_generator" / "raw_data"
    with (data / "FakeNameGenerator.com_3000.csv").open(encoding="utf-8-sig") as file:
        people = list(csv.DictReader(file))
    draw, english, others = random.Random(1), Faker(), Faker(["de_DE", "fr_FR", "en_GB", "es_ES"])
    Faker.seed(1)
    makers = {
        "email": lambda: draw.choice([draw.choice(people)["EmailAddress"], others.free_email()]),
        "phone_number": lambda: draw.choice(
            [draw.choice(people)["TelephoneNumber"], english.phone_number(), others.phone_number()]
        ),
        "ip_address": lambda: draw.choice([english.ipv4, english.ipv6])(),
        "iban": others.iban,
        "credit_card_number": english.credit_card_number,
        "ssn": english.ssn,
    }
    templates = (data / "templates.txt").read_text(errors="replace").splitlines()
    templates = [each for each in templates if any(f"{{{{{kind}}}}}" in each for kind in makers)]
    for template in draw.choices(templates, k=count):
        pieces, values = re.split(r"\{\{(\w+)\}\}", template.replace("\\n", "\n")), []
        for place in range(1, len(pieces), 2):
            kind = pieces[place]
            pieces[place] = str(makers.get(kind, getattr(english, kind, english.name))())
            values += [(kind, pieces[place])] * (kind in makers)
        yield "".join(pieces), values


def is_gone(value, text):
    """Its last five letters or digits count too, so that replacing a part is not enough."""
    plain = re.sub(r"\W", "", value.partition("@")[0].partition("x")[0] or value)
    return value not in text and plain[-5:] not in re.sub(r"\W", "", text)


if __name__ == "__main__":
    scrubber, seen, gone, targets = Scrubber(b"key"), Counter(), Counter(), rig.Targets()
    for text, values in labelled(10_000):
        result = scrubber.text(text)
        for kind, value in values:
            seen[kind] += 1
            gone[kind] += is_gone(value, result)
    for kind, least in (WANTED | {"ssn": 0}).items():
        share = 100 * gone[kind] / seen[kind]
        targets.at_least(f"gone, of {seen[kind]:,} {kind}", share, least, "%")
    questions = [json.loads(line)["text"] for line in Path(sys.argv[1]).read_text().splitlines()]
    changed = sum(scrubber.text(text) != text for text in questions)
    targets.at_most(
        f"changed, of {len(questions):,} questions", 100 * changed / len(questions), 1, "%"
    )
    sys.exit(targets.missed)
