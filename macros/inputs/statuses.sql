{# Statuses that plainly mean no sale, on Shopify, WooCommerce, Stripe, Amazon, Magento, BigCommerce
and Olist. `pending`, `on-hold` and `closed` are in neither list: platforms differ on them. #}
{% macro seg_unpaid_statuses() %}
    {% set words %}
        canceled cancelled unavailable failed voided expired refunded void unpaid declined blocked
        incomplete uncaptured draft auto-draft checkout-draft trash fraud suspected-fraud
        pending-payment pending-paypal paypal-reversed awaiting-payment pending-availability
        unfulfillable requires-payment-method requires-confirmation requires-action wc-pending
        wc-on-hold fully-refunded not-paid
    {% endset %}
    {{ return(words.split()) }}
{% endmacro %}

{% macro seg_paid_statuses() %}
    {% set words %}
        paid partially-paid partially-refunded authorized captured succeeded approved invoiced
        processing complete completed fulfilled delivered shipped shipping unshipped
        partially-shipped invoice-unconfirmed ready-for-pickup awaiting-fulfillment
        awaiting-shipment awaiting-pickup paypal-canceled-reversal
    {% endset %}
    {{ return(words.split()) }}
{% endmacro %}

{# Whether a status is in a list, however it is spelt, with or without WooCommerce's prefix. #}
{% macro seg_status_is_among(status, statuses) %}
    {% set keys = [] %}
    {% for each in statuses %}
        {% set key = modules.re.sub("[ _-]", "", each) %} {% do keys.extend([key, "wc" ~ key]) %}
    {% endfor %}
    {# DuckDB's translate() would say this in one call, and is many times slower. #}
    {% set status_key = "replace(replace(replace(" ~ status ~ ", ' ', ''), '_', ''), '-', '')" %}
    {{ return(seg_is_among(status_key, keys)) }}
{% endmacro %}

{% macro seg_excluded_statuses() %}
    {% set statuses = seg_setting("seg_excluded_statuses") %}
    {{ return(seg_unpaid_statuses() if statuses is none else statuses) }}
{% endmacro %}

{% macro seg_says_paid_back(status) -%}
    coalesce({{ status }} like '%refund%' or {{ status }} like '%return%', false)
{%- endmacro %}

{# Whether the text of cancelled_at, a date in any format or a flag, is a value. Systems write "no
date" as zeros, or as the first or last day of their calendar. The year stands before any time. #}
{% macro seg_says_cancelled(text) %}
    {% set blank = "[-0:./ ]+(t[0:.+z]+)?|f|false|no|none|nat|.?n" %}
    {% set year = "(0001|1753|1899|1900|1969|1970|9999)" %}
    {% set placeholder = "([^:]*[^0-9:])?" ~ year ~ "([0-9]{4})?([^0-9].*)?" %}
    {% set pattern = "'" ~ blank ~ "|" ~ placeholder ~ "'" %}
    coalesce(not {{ seg_matches_whole("lower(" ~ text ~ ")", pattern) }}, false)
{% endmacro %}
