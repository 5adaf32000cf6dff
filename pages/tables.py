"""Tables and switches whose choice is kept in the address."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

ROW_HEIGHT = 30
HEADER_HEIGHT = 36
Columns = dict[str, Sequence[Any]]


def pick_row(
    columns: Mapping[str, Sequence[Any]],
    values: Sequence[Any],
    parameter: str,
    *,
    key: str,
    config: Mapping[str, Any] | None = None,
    most_rows: int = 5,
) -> int:
    """Show the table, and give the chosen row: the one whose value is in `?PARAMETER=`, or else the first."""
    names = list(map(str, values))

    wanted = st.query_params.get(parameter)
    row: int = st.session_state.get(f"{key}_row", 0)  # several rows may have the same value
    if row >= len(names) or names[row] != wanted:
        row = names.index(wanted) if wanted in names else 0

    def choose() -> None:
        selection = st.session_state[key]["selection"]
        rows = [clicked for clicked, _ in selection["cells"]] or selection["rows"]
        if rows and rows[0] != row:  # the table also reports the row that it was given
            leave_sentence()
            st.query_params[parameter] = names[rows[0]]
            st.session_state[f"{key}_row"] = rows[0]

    st.session_state[key] = {"selection": {"rows": [row], "cells": []}}
    st.dataframe(
        pd.DataFrame(columns),
        key=key,
        on_select=choose,
        selection_mode=["single-row", "single-cell"],
        hide_index=True,
        column_config=config,
        row_height=ROW_HEIGHT,
        height=height(min(len(names), most_rows)),
        placeholder="",
    )
    return row


def switch(label: str, options: Sequence[str], key: str, default: str | None = None) -> str:
    """A row of buttons whose choice is kept in the address."""
    return st.segmented_control(
        label,
        options,
        default=default or options[0],
        required=True,
        label_visibility="collapsed",
        key=key,
        bind="query-params",
        on_change=leave_sentence,
    )


def leave_sentence() -> None:
    """Another list opens at its own first row."""
    for name in ("entry", "step"):
        st.query_params.pop(name, None)


def height(rows: int) -> int:
    return ROW_HEIGHT * rows + HEADER_HEIGHT


def text(width: int | None = None) -> Any:
    return st.column_config.TextColumn(width=width)


def number(format: str = "%d", width: int | None = None, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(format=format, width=width, help=help)
