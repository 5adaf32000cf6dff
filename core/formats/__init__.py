"""Corpus formats: reading from files, folders and archives, and writing."""

from nestnp.core.formats.corpus import (
    INPUT_FORMATS,
    NotACorpus,
    read_bytes,
    read_corpus,
    read_string,
    read_uploads,
)
from nestnp.core.formats.decoding import decode
from nestnp.core.formats.notices import as_gold
from nestnp.core.formats.output import OUTPUT_FORMATS, OutputFormat, export, file_name, save, write
from nestnp.core.formats.recognise import InputFormat
from nestnp.core.formats.table import csv_bytes
from nestnp.core.formats.texts import read_texts, read_uploaded_texts

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "InputFormat",
    "NotACorpus",
    "OutputFormat",
    "as_gold",
    "csv_bytes",
    "decode",
    "export",
    "file_name",
    "read_bytes",
    "read_corpus",
    "read_string",
    "read_texts",
    "read_uploaded_texts",
    "read_uploads",
    "save",
    "write",
]
