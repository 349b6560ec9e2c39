from tests.support.postgres import address, cluster, database

__all__ = ["address", "cluster", "database"]
