"""Corpus formats: reading from files, folders and archives, and writing."""

import importlib

from nestnp.core.formats.corpus import read_bytes, read_corpus, read_string
from nestnp.core.formats.decoding import decode


def write(sentences, format, steps=False):
    module = importlib.import_module(f"nestnp.core.formats.{format}")
    return module.write(sentences, steps) if format == "jsonl" else module.write(sentences)


__all__ = ["decode", "read_bytes", "read_corpus", "read_string", "write"]
from typing import Literal
InputFormat = Literal["penn", "brackets", "conllu", "conll2012", "ontonotes", "brat", "iob2", "jsonl"]
OutputFormat = Literal["brackets", "jsonl", "penn", "conllu", "brat", "iob2", "csv"]
