"""What an invented hotel's guests ask, by topic."""

import random
from datetime import UTC, datetime, timedelta

TOPICS = [
    *(
        "swimming pool opening hours",
        "breakfast buffet vegan menu",
        "airport shuttle bus timetable",
    ),
    *(
        "underground car parking garage",
        "bringing dogs and pets",
        "wireless internet wifi password",
    ),
    *(
        "laundry ironing dry cleaning",
        "wedding banquet ballroom hire",
        "massage sauna spa treatment",
    ),
    *(
        "lost luggage suitcase storage",
        "baby cot crib for infants",
        "wheelchair ramp elevator access",
    ),
    *("noisy neighbours loud music", "bicycle rental cycling routes", "invoice receipt tax copy"),
    *(
        "broken heating cold radiator",
        "loyalty points membership rewards",
        "smoking cigarette balcony",
    ),
    *("museum tickets guided tour", "doctor pharmacy medicine", "currency exchange cash machine"),
    *("golf course tee times", "cocktail bar wine list", "television channels remote control"),
    *("ski lift snow conditions", "birthday cake flowers surprise"),
]
_FRAMES = ("Tell me about {}", "{}, please", "Question on {}", "What about {}?", "Need info: {}")


def question(topic, draw):
    """Its topic's words in any order, with others around them."""
    words = TOPICS[topic].split()
    words[draw.randrange(len(words))] += draw.choice(
        ["", " today", " tonight", " nearby", " again"]
    )
    draw.shuffle(words)
    return draw.choice(_FRAMES).format(" ".join(words))


def topic_of(text):
    return next(n for n, topic in enumerate(TOPICS) if all(word in text for word in topic.split()))


def cases(*topics):
    return [
        {"id": f"t{n}", "input": f"Could you explain {TOPICS[n]} to us", "expected": "right"}
        for n in topics
    ]


def asking(counts, day=0, until=None, unhappy=0.0):
    """A log of one day, so many days before `until`. `counts` is by topic."""
    draw, until = random.Random(f"{day}{counts}"), until or datetime.now(UTC)
    return [
        {
            "time": (until - timedelta(days=day, minutes=draw.uniform(10, 1200))).isoformat(),
            "user_id": f"guest-{draw.randrange(10**9)}",
            "input": question(topic, draw),
            "output": "Ask at the desk.",
            "feedback": "down" if number < unhappy * count else "up",
        }
        for topic, count in counts.items()
        for number in range(count)
    ]
