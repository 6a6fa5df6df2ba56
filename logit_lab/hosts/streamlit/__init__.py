"""The app as a Streamlit component."""
