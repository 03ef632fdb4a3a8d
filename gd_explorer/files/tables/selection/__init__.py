"""Which columns and rows a fit takes from a table."""
