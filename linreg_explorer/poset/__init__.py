"""A network as a log-linear model on a partial order (Luo, Cripps and Sugiyama, 2020)."""
