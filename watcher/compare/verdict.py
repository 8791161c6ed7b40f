"""Whether two readings differ in more than noise."""


def same_content(old: str, new: str) -> bool:
    return old.split() == new.split()
