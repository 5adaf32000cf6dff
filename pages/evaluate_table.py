"""A table whose chosen row is kept in the address."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

ROW_HEIGHT = 30


def pick_row(
    columns: Mapping[str, Sequence[Any]],
    values: Sequence[Any],
    parameter: str,
    *,
    key: str,
    config: Mapping[str, Any] | None = None,
    most_rows: int = 6,
) -> int:
    """Show the table, and give the chosen row: the one whose value is in `?PARAMETER=`, or else the first."""
    names = list(map(str, values))

    def choose() -> None:
        selection = st.session_state[key]["selection"]
        if rows := [row for row, _ in selection["cells"]] or selection["rows"]:
            st.query_params[parameter] = names[rows[0]]
            st.session_state[f"{key}_row"] = rows[0]

    wanted = st.query_params.get(parameter)
    row: int = st.session_state.get(f"{key}_row", 0)  # several rows may have the same value
    if row >= len(names) or names[row] != wanted:
        row = names.index(wanted) if wanted in names else 0
    st.session_state[key] = {"selection": {"rows": [row], "cells": []}}
    st.dataframe(
        pd.DataFrame(columns),
        key=key,
        on_select=choose,
        selection_mode=["single-row", "single-cell"],
        hide_index=True,
        column_config=config,
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * min(len(names), most_rows) + 37,
        placeholder="",
    )
    return row


def text(width: int | None = None) -> Any:
    return st.column_config.TextColumn(width=width)


def number(format: str = "%d", width: int | None = None, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(format=format, width=width, help=help)
