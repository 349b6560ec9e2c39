def answer(messages):
    last = messages[-1]
    if last["content"].isdigit():
        return {"calls": [{"name": "lookup", "arguments": {"order": int(last["content"])}}]}
    return {"text": last["content"] if last["role"] == "tool" else "Which order?"}
