"""What people and the daemon do with traffic: take it in, analyse, review, seal and erase."""
