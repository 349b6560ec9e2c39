"""Production traffic: taking it in without personal data, and comparing it with the suite."""
