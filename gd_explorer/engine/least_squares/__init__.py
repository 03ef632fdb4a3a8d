"""The quick and exact way for squared errors: the rows reduced by QR, on a well-conditioned basis."""
