"""Needs the library only if there is both a stored fit and someone to erase."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    erased = dbt.ref("int_seg__erased_ids")
    dbt.ref("int_seg__accepted_input")

    is_spark = hasattr(session, "conf")
    if is_spark:
        exists = session.catalog.tableExists(str(dbt.this))
    else:
        query = "from duckdb_tables() where [database_name, schema_name, table_name] = ?"
        name = [dbt.this.database, dbt.this.schema, dbt.this.identifier]
        exists = session.execute(query, [name]).fetchall()
    if not exists:
        return session.sql("select 2 as format_version limit 0")
    stored = session.sql(f"select * from {dbt.this}")
    if any(each.isEmpty() if is_spark else len(each) == 0 for each in (stored, erased)):
        return stored

    try:
        from dbt_segmentation.steps.erasure import clean_store
    except ImportError:
        error = type("LibraryError", (Exception,), {"__traceback__": None})
        raise error(
            f"seg_erased: {dbt.this} holds cluster models from earlier builds, and erasing people"
            " from them needs the package's Python library. Run: pip install"
            " ./dbt_packages/segmentation, or drop that table if you no longer need the models."
        ) from None
    return clean_store(session, stored, erased)
