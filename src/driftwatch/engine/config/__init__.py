"""Settings, and building each watch from them."""
