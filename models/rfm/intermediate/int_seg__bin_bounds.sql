-- The upper bound of every bin but the last. Bins are filled in turn, so that equal values stay
-- together and a skewed metric still spreads over the scores.
{% set levels = seg_setting("seg_score_levels") %}

with
    ranked as (select * from {{ ref("int_seg__ranked_values") }}),

    bin_0 as (
        select
            population,
            metric,
            max(place) as value_count,
            max(customers_so_far) as customer_count,
            0 as last_place,
            0 as binned_count
        from ranked
        group by population, metric
    )

    {% for bin in range(1, levels) %}
        {% set bins_left = levels - bin + 1 %},
        -- A bin takes at least one value, and leaves one for each later bin where it can.
        options_{{ bin }} as (
            select
                ranked.*,
                earlier.value_count,
                earlier.customer_count,
                -- How far the size is from an equal share of those left. The 1 favours the
                -- smaller on a tie.
                abs(
                    4 * (
                        (ranked.customers_so_far - earlier.binned_count) * {{ bins_left }}
                        - (earlier.customer_count - earlier.binned_count)
                    )
                    + 1
                ) as miss
            from bin_{{ bin - 1 }} as earlier
            inner join
                ranked
                on earlier.population = ranked.population
                and earlier.metric = ranked.metric
                and ranked.place > earlier.last_place
                and ranked.place
                <= greatest(earlier.last_place + 1, earlier.value_count - {{ bins_left - 1 }})
        ),

        bin_{{ bin }} as (
            select
                population,
                metric,
                value_count,
                customer_count,
                {{ seg_min_by("place", "miss") }} as last_place,
                {{ seg_min_by("customers_so_far", "miss") }} as binned_count,
                {{ seg_min_by("value", "miss") }} as upper_bound
            from options_{{ bin }}
            group by population, metric, value_count, customer_count
        )
    {% endfor %}

{% for bin in range(1, levels) %}
    select population, metric, {{ bin }} as bin, upper_bound
    from bin_{{ bin }} {{ "union all" if not loop.last }}
{% endfor %}
