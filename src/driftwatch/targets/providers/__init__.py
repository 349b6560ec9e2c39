"""The chat kinds. Each takes a chat-completions request and translates it for its provider."""
