"""Files to take away. None needs Streamlit."""
