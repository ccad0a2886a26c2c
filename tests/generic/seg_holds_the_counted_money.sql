{# Fails unless a column adds up to the money of the counted rows. With a ref to those, selecting
only earlier models would run this test on a table that is not built yet. #}
{% test seg_holds_the_counted_money(model, column_name) %}
    select held.total as held, counted.total as counted
    from (select coalesce(sum({{ column_name }}), 0) as total from {{ model }}) as held
    cross join
        (
            select coalesce(sum(amount), 0) as total
            from {{ segmentation.seg_built_relation("int_seg__reconciliation") }}
            where disposition = 'counted'
        ) as counted
    where held.total <> counted.total
{% endtest %}
