"""Finding the prose in a file, and writing changes back so that all else stays as it was."""

FORMATS = (".txt", ".md", ".markdown", ".html", ".htm", ".docx")
