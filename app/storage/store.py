"""Everything that an installation keeps."""

from functools import cached_property

from sqlalchemy.orm import sessionmaker

from app.settings import Settings
from app.storage.blobs import Blobs
from app.storage.bucket import Bucket
from app.storage.database import connect, require_current
from app.storage.queue import Queue


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        url, folder = settings.blob_url, settings.data_dir
        self.blobs = Bucket(url, folder / "copies") if url else Blobs(folder / "blobs")
        self.engine = connect(settings.database)
        self.transaction = sessionmaker(self.engine, expire_on_commit=False).begin

    @cached_property
    def queue(self) -> Queue:
        return Queue(self.engine)

    def check(self) -> None:
        """Raise unless the database and the blobs can be used."""
        require_current(self.engine)
        self.blobs.check()
