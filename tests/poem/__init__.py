import re


def runs(text):
    """Every five words in a row, found without the product's help."""
    said = re.findall(r"[a-z]+", re.sub("['’]", "", text.lower()))
    return {tuple(said[at : at + 5]) for at in range(len(said) - 4)}
