"""The nine tables of Olist's public data set, and the columns that we take from each."""

from dataclasses import dataclass

from dbt_segmentation.reader import Column, Kind


@dataclass(frozen=True)
class OlistTable:
    file_stem: str
    kinds: dict[str, Kind]
    is_required: bool = False
    # Columns that only give an attribute, in a table that is otherwise needed.
    optional: tuple[str, ...] = ()

    @property
    def columns(self) -> list[Column]:
        return [
            Column(name, name, kind, required=name not in self.optional)
            for name, kind in self.kinds.items()
        ]


TABLES = {
    "customers": OlistTable(
        "olist_customers_dataset",
        {
            "customer_id": Kind.ID,
            "customer_unique_id": Kind.ID,
            "customer_zip_code_prefix": Kind.TEXT,
            "customer_city": Kind.TEXT,
            "customer_state": Kind.TEXT,
        },
        is_required=True,
        optional=("customer_zip_code_prefix", "customer_city", "customer_state"),
    ),
    "orders": OlistTable(
        "olist_orders_dataset",
        {
            "order_id": Kind.ID,
            "customer_id": Kind.ID,
            "order_status": Kind.TEXT,
            "order_purchase_timestamp": Kind.TIMESTAMP,
        },
        is_required=True,
    ),
    "payments": OlistTable(
        "olist_order_payments_dataset",
        {
            "order_id": Kind.ID,
            "payment_sequential": Kind.NUMBER,
            "payment_type": Kind.TEXT,
            "payment_value": Kind.MONEY,
        },
        is_required=True,
        optional=("payment_type",),
    ),
    "items": OlistTable(
        "olist_order_items_dataset",
        {
            "order_id": Kind.ID,
            "order_item_id": Kind.NUMBER,
            "product_id": Kind.ID,
            "seller_id": Kind.ID,
            "price": Kind.MONEY,
        },
    ),
    "reviews": OlistTable(
        "olist_order_reviews_dataset",
        {
            "review_id": Kind.ID,
            "order_id": Kind.ID,
            "review_score": Kind.NUMBER,
            "review_creation_date": Kind.TIMESTAMP,
        },
        optional=("review_creation_date",),
    ),
    "products": OlistTable(
        "olist_products_dataset", {"product_id": Kind.ID, "product_category_name": Kind.TEXT}
    ),
    "sellers": OlistTable(
        "olist_sellers_dataset", {"seller_id": Kind.ID, "seller_state": Kind.TEXT}
    ),
    "geolocation": OlistTable(
        "olist_geolocation_dataset",
        {
            "geolocation_zip_code_prefix": Kind.TEXT,
            "geolocation_lat": Kind.NUMBER,
            "geolocation_lng": Kind.NUMBER,
        },
    ),
    "categories": OlistTable(
        "product_category_name_translation",
        {"product_category_name": Kind.TEXT, "product_category_name_english": Kind.TEXT},
    ),
}
