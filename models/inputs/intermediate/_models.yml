# YAML cannot call macros, so each `enabled` here repeats the rule of the macro that it names.
models:
  - name: int_seg__declared_settings
    description: The checked settings, as one row for the Python models.
    config: &table {materialized: table}
  - name: int_seg__settings
    description: The same row, once the library has proved to be the right one and has checked it too.
    config:
      materialized: table
      # seg_python_settings()
      enabled: >-
        {%- set orders, olist = var('seg_orders', none), var('seg_olist', none) -%}
        {%- set readers = [] -%}
        {%- for s in [orders, var('seg_customer_table', none), var('seg_erased', none)] -%}
        {%- do readers.append(s.path or s.parse_text or s.date_format or s.decimal_separator == ',') -%}
        {%- endfor -%}
        {{ (true if
          (target.type != 'postgres' and var('seg_clusterings', none) != {})
          or (target.type != 'postgres' and var('seg_forecast', none) is not false)
          or var('seg_export_path', none) is not none
          or (orders is none and not (olist.schema and not olist.parse_text))
          or readers | select | list
        else false) | as_bool }}

  # seg_needs_reader()
  - name: raw_seg__customer_table
    description: The file of customers as a typed table.
    config:
      materialized: table
      enabled: >-
        {%- set s = var('seg_customer_table', none) -%}
        {{ (true if s.path or s.parse_text or s.date_format or s.decimal_separator == ',' else false) | as_bool }}
  - name: raw_seg__erased
    description: The file of ids to erase as a typed table.
    config:
      materialized: table
      enabled: >-
        {%- set s = var('seg_erased', none) -%}
        {{ (true if s.path or s.parse_text or s.date_format or s.decimal_separator == ',' else false) | as_bool }}
  - name: raw_seg__orders
    description: The order file as a typed table.
    config:
      materialized: table
      enabled: >-
        {%- set s = var('seg_orders', none) -%}
        {{ (true if s.path or s.parse_text or s.date_format or s.decimal_separator == ',' else false) | as_bool }}

  - name: stg_seg__customer_table
    description: The customer table, with our columns and types.
  - name: int_seg__merged_ids
    description: Each merged id, with the id that it now counts as.
  - name: int_seg__erased_ids
    description: The ids to erase, and those merged with them.
  - name: int_seg__people
    description: The customer table, without merged and erased ids.

  - name: stg_seg__orders
    description: Every input row, with our columns and types.
    config: *table
  - name: int_seg__multi_line_orders
    description: What the lines of an order agree on.
    config: *table
  - name: int_seg__order_lines
    description: Every input row, filled from its order, with the money that is its own.
  - name: int_seg__refunded_purchases
    description: Purchases whose money a refund row may take off a second time.
    config: *table
  - name: int_seg__order_rows
    description: Every input row, with the reason to leave it out on any date.
    config: *table
  - name: int_seg__last_order_day
    description: The shop's latest day, stray rows aside.
    config: *table
  - name: int_seg__as_of_dates
    description: Every date to score.
    config: *table
  - name: int_seg__dispositions
    description: Every input row, with its disposition on the as-of date.
  - name: int_seg__reconciliation
    description: The ledger, before the gate has accepted it.
    config: *table

  - name: raw_seg__olist_customers
    description: &olist_table An Olist file or the demo's, as a typed table.
    config: &olist
      materialized: table
      # seg_order_source() and seg_olist_inputs()
      enabled: >-
        {%- set olist, clusterings, sources = var('seg_olist', none), var('seg_clusterings', none), [] -%}
        {%- for each in (clusterings.values() if clusterings is mapping else []) -%}
        {%- do sources.append(each.path or each.model or each.source or each.table) -%}
        {%- endfor -%}
        {{ (var('seg_orders', none) is none and (
          not sources | select | list if olist is none else not olist.schema or olist.parse_text is true
        )) | as_bool }}
  - {name: raw_seg__olist_orders, description: *olist_table, config: *olist}
  - {name: raw_seg__olist_payments, description: *olist_table, config: *olist}
  - {name: raw_seg__olist_items, description: *olist_table, config: *olist}
  - {name: raw_seg__olist_reviews, description: *olist_table, config: *olist}
  - {name: raw_seg__olist_products, description: *olist_table, config: *olist}
  - {name: raw_seg__olist_sellers, description: *olist_table, config: *olist}
  - {name: raw_seg__olist_geolocation, description: *olist_table, config: *olist}
  - {name: raw_seg__olist_categories, description: *olist_table, config: *olist}
  - name: int_seg__olist_items
    description: Olist's items, each with its category.
  - name: int_seg__olist_orders
    description: Olist's tables joined to one row for each order.
  - name: int_seg__olist_findings
    description: Keys under which an Olist table holds different rows.

  - name: int_seg__order_findings
    description: Money that could be read in more than one way.
  - name: int_seg__refund_findings
    description: Doubts about a column of refunds that was picked up by its name.
  - name: int_seg__people_findings
    description: Repeated ids, cycles and unclear consent in the customer table.
  - name: int_seg__overlap_findings
    description: Files that hold the same orders.
  - name: int_seg__meaning_findings
    description: Statuses and ids whose meaning only the user knows.
  - name: int_seg__ledger_findings
    description: What to say about the rows that were left out.
  - name: int_seg__map_findings
    description: Gaps and idle patterns in the segment map.
  - name: int_seg__accepted_input
    description: The gate, and the stored size of each input that it last accepted.
    config: *table
