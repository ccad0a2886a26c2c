{# A range of whole numbers with its unit: "1 order", "2 to 1,204 orders". #}
{% macro seg_count_range(low, high, unit) -%}
    case when {{ low }} < {{ high }} then {{ seg_with_commas(low) }} || ' to ' else '' end
    || {{ seg_with_commas(high) }}
    || ' {{ unit }}'
    || case when {{ high }} = 1 then '' else 's' end
{%- endmacro %}

{# A range of money that holds both ends: exact where it is narrow, and otherwise rounded outward
to whole units. #}
{% macro seg_money_range(low, high) -%}
    case
        when {{ low }} = {{ high }}
        then {{ seg_exact_money(low) }}
        when {{ high }} < {{ low }} + 10
        then {{ seg_exact_money(low) }} || ' to ' || {{ seg_exact_money(high) }}
        else
            {{ seg_with_commas("floor(" ~ low ~ ")") }}
            || ' to '
            || {{ seg_with_commas("ceil(" ~ high ~ ")") }}
    end
{%- endmacro %}

{# A decimal of four places, written with none, two or four: 1,200 and 49.90 and 0.0025. #}
{% macro seg_exact_money(amount) -%}
    {%- set fraction = "right(" ~ seg_as_text(amount) ~ ", 5)" -%}
    case when {{ amount }} < 0 then '-' else '' end
    || {{ seg_with_commas("floor(abs(" ~ amount ~ "))") }}
    || case
        when {{ fraction }} = '.0000'
        then ''
        when {{ fraction }} like '%00'
        then left({{ fraction }}, 3)
        else {{ fraction }}
    end
{%- endmacro %}
