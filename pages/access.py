"""Who is looking: the owner of the workspace, or a student."""


def is_owner() -> bool:
    """One person on their own computer owns everything."""
    return True


def student_link(page: str, **params: str) -> str | None:
    """The address at which students open a page, or None if the app is not shared."""
    return None
