"""Corpus formats: reading from files, folders and archives, and writing."""

import importlib

from nestnp.core.formats.corpus import read_bytes, read_corpus, read_string
from nestnp.core.formats.decoding import decode


def write(sentences, format, steps=False):
    module = importlib.import_module(f"nestnp.core.formats.{format}")
    return module.write(sentences, steps) if format == "jsonl" else module.write(sentences)


__all__ = ["decode", "read_bytes", "read_corpus", "read_string", "write"]
