models:
  - name: int_seg__split_orders
    description: Each order's counted money, split over its products.
  - name: int_seg__customer_products
    description: What each customer spent on each product.
    config: {materialized: table}
  - name: int_seg__segment_findings
    description: Whether the bundled segment map in use suits the shop.
