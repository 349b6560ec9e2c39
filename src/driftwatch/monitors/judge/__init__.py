"""Whether the judge agrees with people's labels, and when it must be checked again."""
