"""The wording of replies has changed, as when a model is swapped under its name."""
