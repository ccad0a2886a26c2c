from pathlib import Path

import pytest
from hypothesis import settings

from builds import Warehouse

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real public data. Tests that need it skip where it is absent."""
    folder = Path(__file__).resolve().parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not beside this checkout")
    return folder


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The default build, for tests that only read it."""
    return Warehouse(tmp_path_factory.mktemp("demo")).build()


@pytest.fixture(scope="session")
def olist(data, tmp_path_factory):
    """The default build of Olist, for tests that only read it."""
    return Warehouse(tmp_path_factory.mktemp("olist")).build(
        seg_olist={"path": str(data / "olist")}
    )


@pytest.fixture(scope="session")
def retail(data, tmp_path_factory):
    """The default build of Online Retail with its products, for tests that only read it."""
    columns = {"order_id": "InvoiceNo", "order_date": "InvoiceDate", "product": "Description"}
    orders = {"path": str(data / "online_retail" / "online_retail.parquet"), "columns": columns}
    return Warehouse(tmp_path_factory.mktemp("retail")).build(seg_orders=orders)
