from optional_package import nextMove  # noqa: F401
