"""From a URL or a model's name to the settings of a target that is known to answer."""
