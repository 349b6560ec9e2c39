"""The demo, the project templates, and the stand-ins that let both run offline."""
