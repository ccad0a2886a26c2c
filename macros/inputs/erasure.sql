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

    {% set returning = run_query(seg_returning_ids(last, query, erased_ids)) %}
    {% set count = run_query("select count(*) from " ~ erased_ids).rows[0][0] | int %}
    {% if returning.rows and count not in seg_setting("seg_accept_smaller_input") %}
        {{
            seg_stop(
                "Orders of erased people would come back under {:,} of your ids, so nothing is replaced: {}.".format(
                    returning.rows | length, returning.columns[0].values()[:20] | join(", ")
                )
                ~ " Add each to seg_erased, or restore its same_as in seg_customer_table."
                ~ " Only if they are not to be erased, set seg_accept_smaller_input: "
                ~ count
            )
        }}
    {% endif %}
{% endmacro %}

{# A query for the ids that today hold an order which last belonged to someone who is erased. #}
{% macro seg_returning_ids(last, query, erased_ids) %}
    {% set key = seg_hash(["order_id", "ordered_at", "amount"]) %}
    with
        last_rows as (select {{ key }} as row_key, customer_id from {{ last }}),

        new_rows as (select {{ key }} as row_key, customer_id from ({{ query }}) as staged),

        listed as (
            select customer_id
            from {{ erased_ids }}
            union
            select '(erased)'
        ),

        -- Only these people's rows need matching, which spares a grouping of all orders.
        suspects as (
            select customer_id
            from last_rows
            where row_key in (select row_key from new_rows where customer_id = '(erased)')
            union
            select customer_id
            from listed
        ),

        suspect_keys as (
            select row_key from last_rows where customer_id in (select customer_id from suspects)
        ),

        -- Rows that several people have in common say nothing of whose they are.
        owners as (
            select min(last_id) as last_id, min(new_id) as new_id
            from
                (
                    select row_key, customer_id as last_id, null as new_id
                    from last_rows
                    union all
                    select row_key, null, customer_id
                    from new_rows
                ) as both_builds
            where row_key in (select row_key from suspect_keys)
            group by row_key
            having min(last_id) = max(last_id) and min(new_id) = max(new_id)
        )

    select distinct new_id
    from owners
    where
        new_id <> '(erased)'
        and last_id in (
            select customer_id
            from listed
            union
            select last_id
            from owners
            where new_id = '(erased)'
        )
    order by new_id
{% endmacro %}
