"""The Celery app of the database and broker that the environment names, for Celery's own tools.

celery -A gridmill_worker.monitor flower --address=127.0.0.1
"""

from gridmill_models.database import Database
from gridmill_models.settings import broker_setting
from gridmill_worker.app import make_app
from gridmill_worker.broker import locate

with Database() as _database:
    app = make_app(locate(broker_setting(None), _database.identity), _database.identity)
app.set_default()
