"""The worker as `vecbridge serve` starts it: it ends when its standard input closes."""

from app.settings import Settings
from app.storage.store import Store
from worker.dispatch import work

work(Store(Settings()), supervised=True)
