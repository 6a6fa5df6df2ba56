"""Logit Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from logit_lab.hosts.streamlit.lifespan import prepare_process
from logit_lab.hosts.streamlit.page import render_page
from logit_lab.hosts.streamlit.session_socket import ROUTES

app = st.App(render_page, routes=ROUTES, lifespan=prepare_process)
