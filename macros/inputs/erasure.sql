{# A hook that stops before erased people's orders are staged under an id again, as they would be once
their merges or their entries on the list are deleted. We may store no erased id, so it recognises
the orders themselves, by comparing the last staged rows with those of `query`. #}
{% macro seg_check_erasure(query, erased_ids) %}
    {% if not seg_is_building() or seg_is_empty_run() %} {{ return("") }} {% endif %}
    {% if seg_setting("seg_erased") is none %}
        {% do seg_check_never_used("seg_erased", seg_accepted_inputs()) %}
    {% endif %}
    {% set last = load_cached_relation(this) %}
    {% if not (seg_setting("seg_erased") and last and last.is_table) %} {{ return("") }} {% endif %}

    {% set ids = run_query(seg_returning_ids(last, query, erased_ids)).columns[0].values() %}
    {% set count = run_query("select count(*) from " ~ erased_ids).rows[0][0] | int %}
    {% if ids and count not in seg_setting("seg_accept_smaller_input") %}
        {{
            seg_stop(
                "Orders with the number, time and amount of an erased person's would come back under"
                ~ " {:,} of your ids, so no public table is replaced: {}.".format(
                    ids | length, ids[:20] | join(", ")
                )
                ~ " Restore their same_as in seg_customer_table or add them to seg_erased, and run"
                ~ " dbt build, not dbt retry. If they are other people, accept today's number of ids"
                ~ " to erase with seg_accept_smaller_input: "
                ~ count
            )
        }}
    {% endif %}
{% endmacro %}

{# A query for those ids. Without order numbers many people's rows can look alike, so it counts the
rows of each look that each id has gained or lost. #}
{% macro seg_returning_ids(last, query, erased_ids) %}
    {% set look = seg_hash(["order_id", "ordered_at", "amount"]) %}
    with
        last_rows as (
            select
                {{ look }} as look,
                case
                    when erased.customer_id is null then staged.customer_id else '(erased)'
                end as customer_id
            from {{ last }} as staged
            left join {{ erased_ids }} as erased on staged.customer_id = erased.customer_id
        ),

        new_rows as (select {{ look }} as look, customer_id from ({{ query }}) as staged),

        -- Only these people's rows need counting, which spares a grouping of all orders.
        suspects as (
            select customer_id
            from last_rows
            where look in (select look from new_rows where customer_id = '(erased)')
            union
            select '(erased)'
        ),

        changes as (
            select look, customer_id, sum(step) as gain
            from
                (
                    select look, customer_id, -1 as step
                    from last_rows
                    union all
                    select look, customer_id, 1
                    from new_rows
                ) as both_builds
            where
                customer_id is not null
                and look in (
                    select look
                    from last_rows
                    where customer_id in (select customer_id from suspects)
                )
            group by look, customer_id
        ),

        -- Whoever has lost a row to an erased id was merged with it.
        gone as (
            select customer_id
            from changes
            where
                gain < 0
                and look in (select look from changes where customer_id = '(erased)' and gain > 0)
            union
            select '(erased)'
        ),

        passed_on as (
            select look
            from changes
            left join gone on changes.customer_id = gone.customer_id
            group by look
            having
                sum(gain) filter (where gone.customer_id is not null) < 0
                and sum(gain) filter (where gone.customer_id is null) > 0
        )

    select customer_id
    from
        (
            select customer_id
            from changes
            where gain > 0 and look in (select look from passed_on)
            union
            select customer_id
            from new_rows
            where customer_id in (select customer_id from gone)
        ) as holders
    where customer_id <> '(erased)'
    order by customer_id
{% endmacro %}
