"""Damaged replies: a stray script, a loop, a cut, nothing at all or a refusal."""
