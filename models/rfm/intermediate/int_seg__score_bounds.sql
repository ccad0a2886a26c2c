-- Each population's bounds side by side, so that scoring a customer takes one join. Days and orders
-- get whole bounds, since comparing them with decimals is slower.
{% set fixed = seg_setting("seg_cutoffs") %}

select
    population
    {% for metric in seg_metrics() %}
        {% for bin in range(1, seg_setting("seg_score_levels")) %}
            {% set bound %}
                {% if fixed[metric] %} {{ fixed[metric][bin - 1] }}
                {% else %} max(upper_bound) filter (where metric = '{{ metric }}' and bin = {{ bin }})
                {% endif %}
            {% endset %},
            {% if metric == "monetary" %} {{ bound }}
            {% else %} cast(floor({{ bound }}) as bigint)
            {% endif %} as {{ metric }}_{{ bin }}
        {% endfor %}
    {% endfor %}
from {{ ref("int_seg__bin_bounds") }}
group by population
