"""Quality is not being measured."""
