"""Every message between Python and the frontend. `frontend/protocol.js` is generated from these."""
