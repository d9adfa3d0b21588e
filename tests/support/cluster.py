"""Postgres, a pooler and Redis on a private network, and Gridmill's commands on its hosts."""

from contextlib import ExitStack, closing

from tests.support.network import Network
from tests.support.servers import Pooler, Postgres, Redis
from tests.support.site import GRIDMILL, Site


class Cluster(ExitStack):
    """The pooler has a host of its own, so that the links on both its sides can be cut."""

    def __init__(self, *, pool_size=10):
        super().__init__()
        with ExitStack() as stack:
            self.network = stack.enter_context(Network())
            servers = self.network.host()
            self.postgres = stack.enter_context(closing(Postgres(host=servers)))
            self.redis = stack.enter_context(closing(Redis(host=servers)))
            pooler = Pooler(self.postgres, host=self.network.host(), size=pool_size)
            self.pooler = stack.enter_context(closing(pooler))
            self.push(stack.pop_all())

    def site(self, folder):
        """A new database, as seen from outside the network, where no fault reaches."""
        name = self.postgres.new_database().rpartition("/")[2]
        return Site(folder, self.postgres.socket_url(name), self.redis.socket_url)

    def start(self, site, host, through, *arguments):
        """Run a command on a host. `through` is `postgres` or `pooler`."""
        name = site.db.partition("?")[0].rpartition("/")[2]
        urls = f"GRIDMILL_DATABASE_URL={through.url(name)}", f"GRIDMILL_BROKER_URL={self.redis.url}"
        return site.spawn([*host.enter, "env", *urls, *GRIDMILL, *map(str, arguments)])
