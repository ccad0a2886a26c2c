{# Whether each row stands for several orders. Unless it is mapped, a count of orders is believed
only in a table of customers: beside each order it would be a lifetime total. #}
{% macro seg_holds_totals(input) %}
    {% if "order_count" not in input.found %} {{ return(false) }} {% endif %}
    {% if input.columns.order_count.required %} {{ return(true) }} {% endif %}
    {% if "order_id" in input.found %} {{ return(false) }} {% endif %}
    {% set repeated %}
        select 1 as repeated
        from {{ seg_cells(input) }}
        where {{ seg_unless_missing(seg_as_text("customer_id")) }} is not null
        group by customer_id
        having count(*) > 1
        limit 1
    {% endset %}
    {{ return(run_query(repeated) | length == 0) }}
{% endmacro %}

{# Says which columns were picked up by their names, and stops on a doubtful one. #}
{% macro seg_review_picked_columns(input, holds_totals) %}
    {% set amount, refunds = input.found.get("amount", ""), input.found.get("refunded_amount") %}
    {% set may_be_net = modules.re.search("(?i)(^|[^a-z])net", amount) %}
    {% if may_be_net and refunds and not input.columns.refunded_amount.required %}
        {{
            seg_stop(
                '{}: "{}" may be net of "{}" already.'.format(input.label, amount, refunds)
                ~ " Set seg_orders.columns.refunded_amount to false if so, or else to that column."
            )
        }}
    {% endif %}

    {% set unsaid = ["amount"] if holds_totals else ["amount", "order_count"] %}
    {% set picked = [] %}
    {% for key, name in input.found.items() if name != key and key not in unsaid %}
        {% do picked.append('"' ~ name ~ '" as ' ~ key) if not input.columns[key].required %}
    {% endfor %}
    {% if picked and seg_is_building() %}
        {% set remedy = "Change that in seg_orders.columns, where false takes none." %}
        {{ log("Segmentation: took {}. {}".format(picked | join(", "), remedy), info=true) }}
    {% endif %}
{% endmacro %}
