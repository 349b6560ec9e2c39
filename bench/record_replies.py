"""Record a pool of replies from a chat-completions server, for bench/replies.py.

python bench/record_replies.py http://127.0.0.1:8080/v1 TEMPERATURE PROMPTS REPLIES > pool.jsonl
"""

import json
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

PROMPTS = (
    "Why is the sky blue?",
    "How do I boil an egg?",
    "My parcel is late. What can I do?",
    "What is a database index?",
    "How do bees make honey?",
    "How can I sleep better?",
    "What causes inflation?",
    "How do I reset my password?",
    "Write a short poem about the sea.",
    "What should I see in Rome?",
    "How does a vaccine work?",
    "Suggest a name for a bakery, and say why.",
    "How do I start running?",
    "What is the difference between a virus and a bacterium?",
    "Write an email that asks for a day off.",
    "Why do leaves change colour?",
    "How can I save money on food?",
    "Tell me a story about a fox.",
    "What is recursion?",
    "How do I care for a cactus?",
)
TOKENS, AT_ONCE = 64, 20


def ask(url: str, prompt: str, temperature: float, retries: int = 3) -> dict[str, object]:
    body = {
        "messages": [{"role": "system", "content": "Help."}, {"role": "user", "content": prompt}],
        "temperature": temperature,
        "max_tokens": TOKENS,
        "logprobs": True,
        "top_logprobs": 5,
    }
    request = urllib.request.Request(
        f"{url}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    try:
        with urllib.request.urlopen(request) as response:
            choice = json.load(response)["choices"][0]
    except urllib.error.HTTPError:
        # llama.cpp answers 500 to a reply that stops in the middle of a character.
        if not retries:
            raise
        return ask(url, prompt, temperature, retries - 1)
    logprobs = [
        {each["token"]: each["logprob"] for each in (*place["top_logprobs"], place)}
        for place in choice["logprobs"]["content"][:5]
    ]
    return {"prompt": prompt, "text": choice["message"]["content"], "logprobs": logprobs}


def main() -> None:
    url, temperature = sys.argv[1], float(sys.argv[2])
    prompts, rounds = map(int, sys.argv[3:5])
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for row in threads.map(lambda p: ask(url, p, temperature), PROMPTS[:prompts] * rounds):
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
