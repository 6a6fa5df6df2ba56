"""The least that Streamlit can do: one component in a fragment, which echoes a slider."""

import streamlit as st

SCRIPT = """
export default ({ data, parentElement, setStateValue }) => {
  const slider = parentElement.querySelector("input");
  slider.oninput = () => setStateValue("value", slider.value);
  parentElement.querySelector("p").textContent = data.value;
};
"""
MARKUP = '<div class="lab" data-step="0">\n<input type="range" aria-label="bare"><p></p></div>'


@st.fragment
def echo() -> None:
    component = st.components.v2.component("bare", js=SCRIPT, html=MARKUP, isolate_styles=False)
    value = st.session_state.get("bare", {}).get("value", "")
    component(key="bare", data={"value": value}, on_value_change=lambda: None)


echo()
